#pragma once

#include <stdexcept>

#pragma GCC visibility push(default)
namespace pixkiln {

/// Base of everything the library throws on purpose. The message names the value, cause and remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The call was wrong: an option out of range, or an image that the operation does not take.
class ArgumentError : public Error {
 public:
  using Error::Error;
};

/// A file could not be read, understood or written. The message starts with its name.
class FileError : public Error {
 public:
  using Error::Error;
};

/// No device fits, an OpenCL call failed, or a kernel did not compile.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// A job stopped because its caller asked it to.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace pixkiln
#pragma GCC visibility pop
