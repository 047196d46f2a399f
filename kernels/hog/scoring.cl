// The SVM alone, for a device that is sent the blocks. PipelinedScoring.java supplies the defines.
#include "hog/scores_pipelined.h"
