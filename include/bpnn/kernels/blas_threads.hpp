#pragma once

#include <dlfcn.h>

#include <mutex>

namespace bpnn::detail {

/// While any of these lives, OpenBLAS runs each call on the calling thread alone. Its own threads
/// lose on small products, and fight with ours. Other BLAS libraries are left as they are.
class SerialBlas {
 public:
  SerialBlas() {
    Control& blas = control();
    const std::scoped_lock lock(blas.mutex);
    if (blas.holders++ == 0 && blas.available()) {
      blas.threads = blas.get();
      blas.set(1);
    }
  }

  ~SerialBlas() {
    Control& blas = control();
    const std::scoped_lock lock(blas.mutex);
    if (--blas.holders == 0 && blas.available()) {
      blas.set(blas.threads);
    }
  }

  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;

 private:
  struct Control {
    // Looked up at run time, since distributions swap the BLAS behind one library name.
    int (*get)() = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "openblas_get_num_threads"));
    void (*set)(int) = reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT,
                                                             "openblas_set_num_threads"));
    std::mutex mutex;
    int holders = 0;
    int threads = 1;

    bool available() const { return get != nullptr && set != nullptr; }
  };

  // The setting belongs to the process, so its count of holders must too.
  static Control& control() {
    static Control instance;
    return instance;
  }
};

}  // namespace bpnn::detail
