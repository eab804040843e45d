// A network whose transfers a Python function makes: _native.pyi's Exchange.

#ifndef MARCHKIT_PYTHON_NATIVE_NETWORK_H_
#define MARCHKIT_PYTHON_NATIVE_NETWORK_H_

#include <span>

#include "core/collective/errors.h"
#include "core/collective/network.h"
#include "python/native/gil.h"
#include "python/native/python.h"

namespace marchkit::python {

// It is made with the GIL, and used and destroyed on any thread.
class Network final : public collective::Network {
 public:
  Network(PyObject* exchange, size_t rank, size_t ranks)
      : collective::Network(rank, ranks), exchange_(Py_NewRef(exchange)) {}

  ~Network() override {
    const WithGilOnAnyThread held;
    exchange_.reset();
  }

  collective::Status Exchange(std::span<const collective::Transfer> transfers,
                              collective::Seconds timeout) override {
    const WithGilOnAnyThread held;
    try {
      const Reference list = Own(PyList_New(0));
      for (const auto& [peer, send, receive] : transfers) {
        const Reference item =
            Own(Py_BuildValue("nOO", peer, View(send).get(), View(receive).get()));
        if (PyList_Append(list.get(), item.get()) != 0) throw Raised();
      }
      Own(PyObject_CallFunction(exchange_.get(), "Od", list.get(), timeout.count()));
      return 0;
    } catch (const Raised&) {
      return TakeException();
    }
  }

 private:
  // Even one to send is writable, since PyTorch warns of any other.
  static Reference View(std::span<const std::byte> bytes) {
    static char nothing;
    char* data = const_cast<char*>(reinterpret_cast<const char*>(bytes.data()));
    return Own(PyMemoryView_FromMemory(bytes.empty() ? &nothing : data,
                                       static_cast<Py_ssize_t>(bytes.size()), PyBUF_WRITE));
  }

  // Only the text is kept. The traceback would keep the transfers alive, and they the memory.
  static collective::Status TakeException() {
    PyObject *type = nullptr, *value = nullptr, *traceback = nullptr;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    const Reference owners[] = {Reference(type), Reference(value), Reference(traceback)};
    const Reference text(PyUnicode_FromFormat("%R", value));
    const char* bytes = text ? PyUnicode_AsUTF8AndSize(text.get(), nullptr) : nullptr;
    PyErr_Clear();
    return collective::Fail(MARCHKIT_GROUP_FAILED, "the network failed: %s", bytes ? bytes : "?");
  }

  Reference exchange_;
};

}  // namespace marchkit::python

#endif  // MARCHKIT_PYTHON_NATIVE_NETWORK_H_
