"""What pixkiln raises and warns of. A message names the value, the cause and the remedy."""


class Error(Exception):
    """The base of pixkiln's errors."""


class ArgumentError(Error, ValueError):
    """An option is out of range, or an operation does not take the image."""


class FileError(Error, OSError):
    """A file could not be read, understood or written."""


class DeviceError(Error, RuntimeError):
    """No device fits, the driver failed, or a kernel did not compile."""


class Notice(UserWarning):
    """What a job assumed, or had to leave out."""
