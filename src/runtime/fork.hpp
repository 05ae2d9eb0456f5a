// A driver's threads and locks do not survive fork(), so any call to it from the child would hang.
#pragma once

namespace pixkiln::runtime {

/// Call before the first use of OpenCL.
void watch_for_forks();

/// Throws DeviceError in a child that was forked after that.
void refuse_forked_child();

}  // namespace pixkiln::runtime
