//===- Ir.cpp - A builder of loops over vectors and pointers --------------===//

#include "CodeGen/Ir.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace summa::codegen {

int laneCount(Value value) {
  const auto vector = dyn_cast<VectorType>(value.getType());
  return vector ? static_cast<int>(vector.getNumElements()) : 1;
}

Type withLanes(Type element, int lanes) {
  return lanes == 1 ? element : VectorType::get({lanes}, element);
}

Ir::Ir(ModuleOp module, const Machine &machine)
    : ImplicitLocOpBuilder(UnknownLoc::get(module.getContext()),
                           module.getContext()),
      machine(machine), module(module) {}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Value Ir::operator()(Bool flag) {
  return flag.value ? flag.value : integer(getI1Type(), flag.known);
}

static Value constantOf(Ir &ir, Type type, TypedAttr element) {
  if (const auto vector = dyn_cast<VectorType>(type))
    element = DenseElementsAttr::get(vector, Attribute(element));
  return ir.make<arith::ConstantOp>(element);
}

Value Ir::integer(Type type, int64_t value) {
  const Type element = getElementTypeOrSelf(type);
  const APInt bits =
      APInt(64, value, true).trunc(element.getIntOrFloatBitWidth());
  return constantOf(*this, type, getIntegerAttr(element, bits));
}

Value Ir::real(Type type, double value) {
  return constantOf(*this, type,
                    getFloatAttr(getElementTypeOrSelf(type), value));
}

Value Ir::zero(Type type) { return make<arith::ConstantOp>(getZeroAttr(type)); }

Value Ir::iota(Type element, int lanes) {
  if (lanes == 1)
    return zero(element);
  SmallVector<Attribute> indices;
  for (const int lane : llvm::seq(lanes))
    indices.push_back(getIntegerAttr(element, lane));
  return make<arith::ConstantOp>(
      DenseElementsAttr::get(VectorType::get({lanes}, element), indices));
}

Value Ir::splat(Value value, int lanes) {
  if (laneCount(value) == lanes)
    return value;
  return make<vector::BroadcastOp>(withLanes(value.getType(), lanes), value);
}

Value Ir::splat(Int number, Type element, int lanes) {
  if (number.isStatic())
    return integer(withLanes(element, lanes), number.known);
  return splat(resize(number.value, element), lanes);
}

Value Ir::shuffle(Value first, Value second, int lanes,
                  function_ref<int64_t(int)> pick) {
  if (laneCount(first) == 1)
    return first;
  if (lanes == 1)
    return make<vector::ExtractOp>(first, pick(0));
  return make<vector::ShuffleOp>(first, second,
                                 llvm::map_to_vector(llvm::seq(lanes), pick));
}

Value Ir::compare(arith::CmpIPredicate predicate, Value lhs, Value rhs) {
  return make<arith::CmpIOp>(predicate, lhs, rhs);
}

Value Ir::compare(arith::CmpFPredicate predicate, Value lhs, Value rhs) {
  return make<arith::CmpFOp>(predicate, lhs, rhs);
}

Value Ir::select(Value condition, Value ifTrue, Value ifFalse) {
  return make<arith::SelectOp>(condition, ifTrue, ifFalse);
}

Value Ir::resize(Value value, Type element) {
  const Type type = withLanes(element, laneCount(value));
  if (type == value.getType())
    return value;
  if (getElementTypeOrSelf(value).getIntOrFloatBitWidth() <
      element.getIntOrFloatBitWidth())
    return make<arith::ExtSIOp>(type, value);
  return make<arith::TruncIOp>(type, value);
}

//===----------------------------------------------------------------------===//
// Pointers
//===----------------------------------------------------------------------===//

Value Ir::null() { return make<LLVM::ZeroOp>(pointerType()); }

Int Ir::address(Value pointer) {
  return {*this, make<LLVM::PtrToIntOp>(getI64Type(), pointer)};
}

Value Ir::advance(Value pointer, Int bytes) {
  if (bytes.is(0))
    return pointer;
  return make<LLVM::GEPOp>(pointerType(), getI8Type(), pointer,
                           ValueRange{(*this)(bytes)});
}

unsigned Ir::elementBytes(Type type) const {
  const Type element = getElementTypeOrSelf(type);
  return element.isIntOrFloat()
             ? llvm::divideCeil(element.getIntOrFloatBitWidth(), 8)
             : machine.pointerBytes;
}

Value Ir::read(Type type, Value pointer, Int bytes) {
  return make<LLVM::LoadOp>(type, advance(pointer, bytes), elementBytes(type));
}

Int Ir::readInt(Type type, Value pointer, Int bytes) {
  return {*this, resize(read(type, pointer, bytes), getI64Type())};
}

void Ir::write(Value value, Value pointer, Int bytes) {
  LLVM::StoreOp::create(*this, value, advance(pointer, bytes),
                        elementBytes(value.getType()));
}

Int Ir::fromSize(Value size) {
  return {*this, size.getType().isInteger(64)
                     ? size
                     : make<arith::ExtUIOp>(getI64Type(), size)};
}

Value Ir::stackArray(Type type, int64_t count) {
  const InsertionGuard guard(*this);
  Region *region = getInsertionBlock()->getParent();
  while (!isa<LLVM::LLVMFuncOp>(region->getParentOp()))
    region = region->getParentRegion();
  setInsertionPointToStart(&region->front());
  // One array, since LLVM never moves an allocation of several to registers.
  return make<LLVM::AllocaOp>(
      pointerType(), LLVM::LLVMArrayType::get(type, count), (*this)(Int(1)));
}

std::string Ir::uniqueName(StringRef prefix) {
  // No C identifier has a dot, so no exported name can be the same.
  return (prefix + "." + Twine(symbolCount++)).str();
}

Value Ir::global(StringRef bytes, unsigned alignment) {
  OpBuilder top = OpBuilder::atBlockEnd(module.getBody());
  return make<LLVM::AddressOfOp>(LLVM::GlobalOp::create(
      top, getLoc(), LLVM::LLVMArrayType::get(getI8Type(), bytes.size()),
      /*isConstant=*/true, LLVM::Linkage::Private, uniqueName("data"),
      getStringAttr(bytes), alignment));
}

Value Ir::global(ArrayRef<int64_t> words) {
  // Every machine is little-endian.
  return global({reinterpret_cast<const char *>(words.data()),
                 words.size() * sizeof(int64_t)},
                sizeof(int64_t));
}

Value Ir::text(StringRef characters) {
  return global(characters.str() + '\0', /*alignment=*/1);
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

Bool Ir::likely(Bool condition) {
  if (!condition.value)
    return condition;
  return {*this,
          make<LLVM::ExpectOp>(condition.value, integer(getI1Type(), 1))};
}

void Ir::when(Bool condition, function_ref<void()> then,
              function_ref<void()> otherwise) {
  if (!condition.value) {
    if (const function_ref<void()> taken = condition.known ? then : otherwise)
      taken();
    return;
  }
  auto branch =
      scf::IfOp::create(*this, condition.value, static_cast<bool>(otherwise));
  const InsertionGuard guard(*this);
  setInsertionPointToStart(branch.thenBlock());
  then();
  if (otherwise) {
    setInsertionPointToStart(branch.elseBlock());
    otherwise();
  }
}

Value Ir::either(Bool condition, Type type, function_ref<Value()> then,
                 function_ref<Value()> otherwise) {
  if (!condition.value)
    return condition.known ? then() : otherwise();
  auto branch = scf::IfOp::create(*this, type, condition.value,
                                  /*withElseRegion=*/true);
  const InsertionGuard guard(*this);
  setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(*this, then());
  setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(*this, otherwise());
  return branch.getResult(0);
}

void Ir::loop(Int begin, Int end, Int step, function_ref<void(Int)> body,
              int64_t unroll) {
  if (begin.isStatic() && end.isStatic() && step.isStatic() &&
      end.known - begin.known <= unroll * step.known) {
    for (int64_t index = begin.known; index < end.known; index += step.known)
      body(index);
    return;
  }
  const SmallVector<Value> bounds = {(*this)(begin), (*this)(end),
                                     (*this)(step)};
  auto op = scf::ForOp::create(*this, bounds[0], bounds[1], bounds[2]);
  const InsertionGuard guard(*this);
  setInsertionPointToStart(op.getBody());
  body({*this, op.getInductionVar()});
}

void Ir::repeat(function_ref<Bool()> body) {
  auto op = scf::WhileOp::create(*this, TypeRange(), ValueRange());
  const InsertionGuard guard(*this);
  createBlock(&op.getBefore());
  scf::ConditionOp::create(*this, (*this)(body()), ValueRange());
  createBlock(&op.getAfter());
  scf::YieldOp::create(*this);
}

LLVM::LLVMFuncOp Ir::define(StringRef name, Type result,
                            ArrayRef<Type> parameters,
                            function_ref<Value(ValueRange)> body) {
  const InsertionGuard guard(*this);
  setInsertionPointToEnd(module.getBody());
  auto function = LLVM::LLVMFuncOp::create(
      *this, uniqueName(name),
      LLVM::LLVMFunctionType::get(
          result ? result : getType<LLVM::LLVMVoidType>(), parameters),
      LLVM::Linkage::Internal);
  setInsertionPointToStart(function.addEntryBlock(*this));
  const Value returned = body(function.getArguments());
  LLVM::ReturnOp::create(*this, returned);
  return function;
}

LLVM::LLVMFuncOp Ir::defineOnce(StringRef name, Type result,
                                ArrayRef<Type> parameters,
                                function_ref<Value(ValueRange)> body) {
  if (const LLVM::LLVMFuncOp known = helpers.lookup(name))
    return known;
  const LLVM::LLVMFuncOp function = define(name, result, parameters, body);
  return helpers[name] = function;
}

void Ir::compileQuickly(LLVM::LLVMFuncOp function) const {
  function.setOptimizeNone(!machine.optimisesChecks);
  function.setNoInline(true);
}

Value Ir::call(LLVM::LLVMFuncOp function, ValueRange arguments) {
  return LLVM::CallOp::create(*this, function, arguments).getResult();
}

void Ir::returnIf(Bool condition, function_ref<Value()> result) {
  if (condition.is(false))
    return;
  const Value leaves = (*this)(condition);
  Block *current = getInsertionBlock();
  Region *region = current->getParent();
  Block *exit = createBlock(region, region->end());
  LLVM::ReturnOp::create(*this, result());
  Block *rest = createBlock(region, region->end());
  setInsertionPointToEnd(current);
  LLVM::CondBrOp::create(*this, leaves, exit, rest);
  setInsertionPointToEnd(rest);
}

} // namespace summa::codegen
