#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/job.h"
#include "runtime/program.h"

namespace oclvision {

// The launches of a network for one input shape. Each has a kernel object of its own whose
// arguments stay set, so a replay does little but enqueue.
class NetPlan : public Owned {
 public:
  static NetPlan* create() { return new NetPlan(); }

  // Fills memory for addConstant. The bytes are on the device when this returns.
  static void write(const Context& context, const Memory& memory, size_t offset, int64_t host,
                    size_t bytes);

  // `grid` is three numbers of groups and then a group's three sizes. A launch may do the work of
  // some that came just before it, and then `replaces` them except in timed jobs.
  void addLaunch(const Program& program, const std::string& kernel, const std::string& stage,
                 const int* grid, int replaces);

  // Each sets the next parameter of the last launch. `region` is a position in replay's list.
  void addConstant(const Memory& memory, size_t offset, size_t bytes);
  void addBuffer(int region);
  void addLocal(size_t bytes);
  // Unless `region` is negative, the first word grows by that region's offset in floats.
  void addWords(const int* words, int count, int region);

  // `regions` are the addresses of Regions without gaps: the arena, the inputs and the outputs.
  void replay(Job& job, const int64_t* regions, int inputs, int outputs);

#ifndef OCLVISION_BINDINGS
 private:
  // Takes a region's buffer if it has no words.
  struct Parameter {
    size_t launch;
    cl_uint index;
    std::vector<cl_int> words;
  };

  // The parameters that depend on one region, and what they are set to.
  struct Binding {
    std::vector<Parameter> parameters;
    int64_t memory = -1;
    int offset = 0;
  };

  template <typename... Value>
  void add(const Value&... value);
  void defer(int region, std::vector<cl_int> words);
  void bind(Binding& binding, const Region& region);

  std::mutex replaying_;
  std::vector<Launch> launches_;
  // Both share the kernels of launches_.
  std::vector<Launch> separate_;
  std::vector<Launch> merged_;
  cl_uint nextParameter_ = 0;
  std::vector<Binding> bindings_;
  // A kernel does not retain its arguments.
  std::vector<cl::Buffer> constants_;
#endif
};

}  // namespace oclvision
