//===- Arrays.cpp - Between NumPy and DLPack ------------------------------===//

#include "Arrays.h"

#include <nanobind/ndarray.h>
#include <string>
#include <vector>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>

namespace summa::python {

static_assert(std::is_same_v<npy_intp, int64_t>);

/// DLPack names this code kDLBool from version 0.8.
constexpr uint8_t kBool = 6;

static nb::object own(void *result) {
  if (!result)
    throw nb::python_error();
  return nb::steal(static_cast<PyObject *>(result));
}

static PyArray_Descr *asDescr(nb::handle dtype) {
  return reinterpret_cast<PyArray_Descr *>(dtype.ptr());
}

void importNumPy() {
  if (PyArray_ImportNumPyAPI() < 0)
    throw nb::python_error();
}

nb::object toDtype(DLDataType type) {
  constexpr struct {
    uint8_t code, bits;
    int number;
  } kTypes[] = {{kDLFloat, 32, NPY_FLOAT32}, {kDLFloat, 16, NPY_FLOAT16},
                {kDLFloat, 64, NPY_FLOAT64}, {kDLInt, 64, NPY_INT64},
                {kDLInt, 32, NPY_INT32},     {kDLInt, 16, NPY_INT16},
                {kDLInt, 8, NPY_INT8},       {kDLUInt, 64, NPY_UINT64},
                {kDLUInt, 32, NPY_UINT32},   {kDLUInt, 16, NPY_UINT16},
                {kDLUInt, 8, NPY_UINT8},     {kBool, 8, NPY_BOOL}};
  if (type.lanes == 1) {
    for (const auto &[code, bits, number] : kTypes)
      if (type.code == code && type.bits == bits)
        return own(PyArray_DescrFromType(number));
    if (type.code == kDLBfloat && type.bits == 16)
      return nb::module_::import_("numpy").attr("dtype")(
          nb::module_::import_("ml_dtypes").attr("bfloat16"));
  }
  throw nb::type_error(
      nb::str("expected floats, integers or booleans, found DLPack's type "
              "code {} with {} bits and {} lanes")
          .format(type.code, type.bits, type.lanes)
          .c_str());
}

std::optional<Elements> findElements(nb::handle value, nb::handle dtype) {
  if (!PyArray_CheckExact(value.ptr()))
    return std::nullopt;
  auto *array = reinterpret_cast<PyArrayObject *>(value.ptr());
  if (!PyArray_CHKFLAGS(array, NPY_ARRAY_CARRAY_RO) ||
      !PyArray_EquivTypes(PyArray_DESCR(array), asDescr(dtype)))
    return std::nullopt;
  return Elements{
      PyArray_DATA(array),
      {PyArray_DIMS(array), static_cast<size_t>(PyArray_NDIM(array))}};
}

/// Allocates if `data` is null.
static nb::object makeArray(nb::handle dtype, std::span<const int64_t> shape,
                            const int64_t *byteStrides, void *data) {
  return own(PyArray_NewFromDescr(&PyArray_Type, asDescr(dtype.inc_ref()),
                                  static_cast<int>(shape.size()), shape.data(),
                                  byteStrides, data, /*flags=*/0, nullptr));
}

nb::object allocateArray(nb::handle dtype, std::span<const int64_t> shape) {
  return makeArray(dtype, shape, nullptr, nullptr);
}

/// A producer may answer with a later version than it was asked for. Then only
/// that number, which comes first, is sure to be where DLPack 1 has it.
static void checkVersion(nb::handle capsule) {
  constexpr const char *kName = "dltensor_versioned";
  if (!PyCapsule_IsValid(capsule.ptr(), kName))
    return;
  const uint32_t major =
      *static_cast<uint32_t *>(PyCapsule_GetPointer(capsule.ptr(), kName));
  if (major > 1)
    throw nb::type_error(
        nb::str("expected a tensor of DLPack 1, found one of DLPack {}")
            .format(major)
            .c_str());
}

nb::object viewCapsule(nb::handle capsule) {
  checkVersion(capsule);
  using Tensor = nb::ndarray<nb::ro>;
  Tensor tensor;
  if (!nb::try_cast(capsule, tensor, /*convert=*/false))
    throw nb::type_error("expected an unused DLPack capsule from __dlpack__");
  // Memory that a GPU's driver has pinned is the host's too.
  if (const int device = tensor.device_type();
      device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost)
    throw nb::value_error(
        nb::str("expected a tensor on the CPU, found DLPack's device type {}")
            .format(device)
            .c_str());
  const auto [code, bits, lanes] = tensor.dtype();
  const nb::object dtype = toDtype({code, bits, lanes});
  const std::span shape(tensor.shape_ptr(), tensor.ndim());
  if (tensor.size() == 0)
    return allocateArray(dtype, shape);
  if (!tensor.data())
    throw nb::value_error("expected a tensor with data, found a null pointer");

  std::vector<int64_t> strides(shape.size());
  for (size_t dim = 0; dim < shape.size(); ++dim)
    strides[dim] = tensor.stride(dim) * (bits / 8);
  nb::object array = makeArray(dtype, shape, strides.data(),
                               const_cast<void *>(tensor.data()));
  nb::capsule owner(new Tensor(std::move(tensor)), [](void *held) noexcept {
    delete static_cast<Tensor *>(held);
  });
  if (PyArray_SetBaseObject(reinterpret_cast<PyArrayObject *>(array.ptr()),
                            owner.release().ptr()) < 0)
    throw nb::python_error();
  return array;
}

} // namespace summa::python
