// All of pixkiln.
#pragma once

#include "pixkiln/blend.hpp"
#include "pixkiln/catalog.hpp"
#include "pixkiln/context.hpp"
#include "pixkiln/devices.hpp"
#include "pixkiln/error.hpp"
#include "pixkiln/files.hpp"
#include "pixkiln/frame.hpp"
#include "pixkiln/image.hpp"
#include "pixkiln/jobs.hpp"
#include "pixkiln/pixels.hpp"
#include "pixkiln/point.hpp"
#include "pixkiln/pyramid.hpp"
#include "pixkiln/resize.hpp"
#include "pixkiln/threshold.hpp"
