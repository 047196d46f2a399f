#pragma once

#include "runtime/job.h"
