// Saving the handlers and restoring them afterwards leaves a window in which a busy JVM dies, so
// the drivers' import of sigaction is pointed at a function that installs nothing.
#include "runtime/signals.h"

#if defined(__linux__) && defined(__LP64__)

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <mutex>
#include <string_view>

namespace oclvision {
namespace {

// GPU drivers leave the handlers alone and are not touched.
constexpr std::array<std::string_view, 7> kIntrusiveLibraries = {
    "libpocl",       "libLLVM",         "libclang-cpp",    "libintelocl",
    "libcpu_device", "libcommon_clang", "libOclCpuBackEnd"};

int reportHandlerOnly(int number, const struct sigaction* /*ignored*/, struct sigaction* current) {
  return sigaction(number, nullptr, current);
}

bool isIntrusive(std::string_view path) {
  const std::string_view file = path.substr(path.rfind('/') + 1);
  return std::any_of(kIntrusiveLibraries.begin(), kIntrusiveLibraries.end(),
                     [&](std::string_view name) { return file.substr(0, name.size()) == name; });
}

class LoadedLibrary {
 public:
  explicit LoadedLibrary(const dl_phdr_info& info) : info_(info) {}

  void redirectSigaction() const {
    redirectIn(table<Elf64_Rela>(DT_JMPREL), dynamicValue(DT_PLTRELSZ));
    redirectIn(table<Elf64_Rela>(DT_RELA), dynamicValue(DT_RELASZ));
  }

 private:
  const Elf64_Phdr* segment(Elf64_Word type) const {
    const Elf64_Phdr* end = info_.dlpi_phdr + info_.dlpi_phnum;
    const Elf64_Phdr* found = std::find_if(
        info_.dlpi_phdr, end, [&](const Elf64_Phdr& header) { return header.p_type == type; });
    return found == end ? nullptr : found;
  }

  uintptr_t dynamicValue(Elf64_Sxword tag) const {
    const Elf64_Phdr* dynamic = segment(PT_DYNAMIC);
    if (dynamic == nullptr) {
      return 0;
    }
    const auto* entry = reinterpret_cast<const Elf64_Dyn*>(info_.dlpi_addr + dynamic->p_vaddr);
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) {
      ++entry;
    }
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
  }

  // glibc relocates these addresses in place; other loaders leave them relative.
  template <typename T>
  const T* table(Elf64_Sxword tag) const {
    const uintptr_t value = dynamicValue(tag);
    return reinterpret_cast<const T*>(value < info_.dlpi_addr ? value + info_.dlpi_addr : value);
  }

  void redirectIn(const Elf64_Rela* relocations, size_t bytes) const {
    const auto* symbols = table<Elf64_Sym>(DT_SYMTAB);
    const auto* names = table<char>(DT_STRTAB);
    for (size_t i = 0; i < bytes / sizeof(Elf64_Rela); ++i) {
      const size_t symbol = ELF64_R_SYM(relocations[i].r_info);
      if (symbol != 0 && std::string_view(names + symbols[symbol].st_name) == "sigaction") {
        overwriteSlot(info_.dlpi_addr + relocations[i].r_offset);
      }
    }
  }

  void overwriteSlot(uintptr_t slot) const {
    const auto pageSize = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
    const uintptr_t page = slot & ~(pageSize - 1);
    if (mprotect(reinterpret_cast<void*>(page), pageSize, PROT_READ | PROT_WRITE) != 0) {
      return;
    }
    *reinterpret_cast<decltype(&reportHandlerOnly)*>(slot) = &reportHandlerOnly;
    // The loader protects only the pages that end inside the read-only segment.
    if (const Elf64_Phdr* readOnly = segment(PT_GNU_RELRO)) {
      const uintptr_t start = info_.dlpi_addr + readOnly->p_vaddr;
      if (slot >= start && page + pageSize <= start + readOnly->p_memsz) {
        mprotect(reinterpret_cast<void*>(page), pageSize, PROT_READ);
      }
    }
  }

  const dl_phdr_info& info_;
};

}  // namespace

void shieldSignalHandlers() {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* /*data*/) {
        if (info->dlpi_name != nullptr && isIntrusive(info->dlpi_name)) {
          LoadedLibrary(*info).redirectSigaction();
        }
        return 0;
      },
      nullptr);
}

}  // namespace oclvision

#else

void oclvision::shieldSignalHandlers() {}

#endif
