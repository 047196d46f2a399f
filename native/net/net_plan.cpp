#include "net/net_plan.h"

#include <algorithm>
#include <utility>

namespace oclvision {

void NetPlan::write(const Context& context, const Memory& memory, size_t offset, int64_t host,
                    size_t bytes) {
  // A blocking write promises only that the host's bytes were taken.
  cl::Event written;
  check(context.state()->queues.upload.enqueueWriteBuffer(memory.buffer(), CL_TRUE, offset, bytes,
                                                          reinterpret_cast<const void*>(host),
                                                          nullptr, &written),
        "clEnqueueWriteBuffer");
  check(written.wait(), "clWaitForEvents");
}

void NetPlan::addLaunch(const Program& program, const std::string& kernel, const std::string& stage,
                        const int* grid, int replaces) {
  const auto items = [&](int axis) { return static_cast<size_t>(grid[axis]) * grid[3 + axis]; };
  launches_.push_back(
      {stage,
       program.kernel(kernel.c_str()),
       {cl::NDRange(items(0), items(1), items(2)), cl::NDRange(grid[3], grid[4], grid[5])}});
  if (replaces == 0) {
    separate_.push_back(launches_.back());
  }
  merged_.erase(merged_.end() - replaces, merged_.end());
  merged_.push_back(launches_.back());
  nextParameter_ = 0;
}

template <typename... Value>
void NetPlan::add(const Value&... value) {
  Launch& launch = launches_.back();
  if (const cl_int status = launch.kernel.setArg(nextParameter_++, value...);
      status != CL_SUCCESS) {
    throw Error(status, "clSetKernelArg",
                launch.stage + ", parameter " + std::to_string(nextParameter_));
  }
}

void NetPlan::defer(int region, std::vector<cl_int> words) {
  bindings_.resize(std::max(bindings_.size(), static_cast<size_t>(region) + 1));
  bindings_[region].parameters.push_back(
      {launches_.size() - 1, nextParameter_++, std::move(words)});
}

void NetPlan::addConstant(const Memory& memory, size_t offset, size_t bytes) {
  cl::Buffer& whole = constants_.emplace_back(memory.buffer());
  if (bytes < memory.size()) {
    const cl_buffer_region part = {offset, bytes};
    cl_int status = CL_SUCCESS;
    constants_.push_back(whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &part, &status));
    check(status, "clCreateSubBuffer");
  }
  add(constants_.back());
}

void NetPlan::addBuffer(int region) { defer(region, {}); }

void NetPlan::addLocal(size_t bytes) { add(cl::Local(bytes)); }

void NetPlan::addWords(const int* words, int count, int region) {
  if (region < 0) {
    add(count * sizeof *words, words);
  } else {
    defer(region, {words, words + count});
  }
}

void NetPlan::bind(Binding& binding, const Region& region) {
  if (binding.memory == region.memory->serial() && binding.offset == region.offset) {
    return;
  }
  binding.memory = -1;
  for (const Parameter& parameter : binding.parameters) {
    cl::Kernel& kernel = launches_[parameter.launch].kernel;
    if (parameter.words.empty()) {
      check(kernel.setArg(parameter.index, region.memory->buffer()), "clSetKernelArg");
    } else {
      std::vector<cl_int> words = parameter.words;
      words[0] += region.offset / static_cast<int>(sizeof(cl_float));
      check(kernel.setArg(parameter.index, words.size() * sizeof(cl_int), words.data()),
            "clSetKernelArg");
    }
  }
  binding.memory = region.memory->serial();
  binding.offset = region.offset;
}

void NetPlan::replay(Job& job, const int64_t* regions, int inputs, int outputs) {
  const std::lock_guard lock(replaying_);
  bindings_.resize(1 + inputs + outputs);
  std::vector<Access> accesses;
  for (int i = 0; i <= inputs + outputs; ++i) {
    const auto& region = *reinterpret_cast<const Region*>(regions[i]);
    if (region.height > 1 && region.rowBytes() != static_cast<size_t>(region.stride)) {
      throw std::runtime_error("a network's inputs and outputs must have no gaps");
    }
    bind(bindings_[i], region);
    accesses.push_back(i >= 1 && i <= inputs ? reads(region) : writes(region));
  }
  job.launchAll(job.isTimed() ? separate_ : merged_, accesses);
}

}  // namespace oclvision
