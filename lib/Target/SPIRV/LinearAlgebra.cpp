//===- LinearAlgebra.cpp - Products of vectors and matrices ---------------===//

#include "Importer.h"

using namespace ir3::spirv;

namespace {
/// Scalars in column-major order. A vector is one column.
struct Matrix {
  Scalars scalars;
  unsigned numRows;

  unsigned getNumColumns() const { return scalars.size() / numRows; }
  Value at(unsigned row, unsigned column) const {
    return scalars[column * numRows + row];
  }
  ArrayRef<Value> getColumn(unsigned column) const {
    return ArrayRef(scalars).slice(size_t(column) * numRows, numRows);
  }
  Matrix transpose() const {
    Matrix result{{}, getNumColumns()};
    for (unsigned row = 0; row < numRows; ++row)
      for (unsigned column = 0; column < getNumColumns(); ++column)
        result.scalars.push_back(at(row, column));
    return result;
  }
};

/// Determinants of submatrices by cofactor expansion, each made once.
class Minors {
public:
  Minors(BodyBuilder &b, const Matrix &matrix) : b(b), matrix(matrix) {}
  /// `rows` and `columns` are masks with equally many bits set.
  Value get(unsigned rows, unsigned columns);

private:
  BodyBuilder &b;
  const Matrix &matrix;
  Value known[16][16];
};
} // namespace

Value Minors::get(unsigned rows, unsigned columns) {
  unsigned column = llvm::countr_zero(columns);
  if (llvm::has_single_bit(columns))
    return matrix.at(llvm::countr_zero(rows), column);
  Value &sum = known[rows][columns];
  if (sum)
    return sum;
  bool isNegative = false;
  for (unsigned row = 0; row < matrix.numRows; ++row) {
    if (!(rows & 1 << row))
      continue;
    Value minor = get(rows ^ 1 << row, columns ^ 1 << column);
    Value term = b.fmul(matrix.at(row, column), minor);
    sum = !sum ? term : isNegative ? b.fsub(sum, term) : b.fadd(sum, term);
    isNegative = !isNegative;
  }
  return sum;
}

/// A matrix or a vector of the same floats as the result of `inst`.
static Matrix getMatrix(Importer &in, Instruction inst, Id id) {
  auto getColumnType = [&](const ValueType &type) -> const ValueType & {
    return in.expect(type.kind == ValueType::Matrix ? *type.element : type,
                     Floats);
  };
  const ValueType &type = in.getTypeOf(id);
  unsigned numRows = getColumnType(type).numScalars;
  unsigned numColumns = type.kind == ValueType::Matrix ? type.length : 1;
  return {in.get(id, getColumnType(in.getType(inst[1])).scalar,
                 numRows * numColumns),
          numRows};
}

Value ir3::spirv::emitDot(BodyBuilder &b, ArrayRef<Value> lhs,
                          ArrayRef<Value> rhs) {
  Value sum;
  for (auto [x, y] : llvm::zip_equal(lhs, rhs)) {
    Value product = b.alu(nir::Opcode::FMul, x.getType(), {x, y});
    sum = sum ? b.alu(nir::Opcode::FAdd, x.getType(), {sum, product}) : product;
  }
  return sum;
}

/// The product of the matrix whose rows are the columns of `lhsRows`, and
/// `rhs`.
static void multiply(Importer &in, Instruction inst, const Matrix &lhsRows,
                     const Matrix &rhs) {
  if (!in.check(lhsRows.numRows == rhs.numRows,
                "the shapes of a product's operands do not match"))
    return;
  SmallVector<Value, 16> result;
  for (unsigned column = 0; column < rhs.getNumColumns(); ++column)
    for (unsigned row = 0; row < lhsRows.getNumColumns(); ++row)
      result.push_back(
          emitDot(in.b, lhsRows.getColumn(row), rhs.getColumn(column)));
  in.define(inst, result);
}

bool ir3::spirv::importLinearAlgebra(Importer &in, Instruction inst) {
  if (inst.opcode() == Op::OpTranspose) {
    in.define(inst, getMatrix(in, inst, inst[3]).transpose().scalars);
    return true;
  }
  if (inst.opcode() < Op::OpVectorTimesScalar || inst.opcode() > Op::OpDot)
    return false;

  Matrix lhs = getMatrix(in, inst, inst[3]), rhs = getMatrix(in, inst, inst[4]);
  switch (inst.opcode()) {
  case Op::OpVectorTimesScalar:
  case Op::OpMatrixTimesScalar:
  case Op::OpOuterProduct:
    lhs.numRows = rhs.numRows = 1;
    in.check(lhs.scalars.size() * rhs.scalars.size() <= 16,
             "a product is too large to be a matrix");
    break;
  case Op::OpMatrixTimesVector:
  case Op::OpMatrixTimesMatrix:
    lhs = lhs.transpose();
    break;
  default:
    // A vector on the left is a row already.
    break;
  }
  multiply(in, inst, lhs, rhs);
  return true;
}

/// The mask of all rows of `matrix`, or 0 if it is not square.
static unsigned getSquareMask(Importer &in, const Matrix &matrix) {
  if (!in.check(matrix.numRows > 1 && matrix.numRows == matrix.getNumColumns(),
                "the matrix must be square"))
    return 0;
  return (1 << matrix.numRows) - 1;
}

void ir3::spirv::importDeterminant(Importer &in, Instruction inst, Id id) {
  Matrix matrix = getMatrix(in, inst, id);
  if (unsigned all = getSquareMask(in, matrix))
    in.define(inst, Minors(in.b, matrix).get(all, all));
}

void ir3::spirv::importInverse(Importer &in, Instruction inst, Id id) {
  BodyBuilder &b = in.b;
  Matrix matrix = getMatrix(in, inst, id);
  unsigned all = getSquareMask(in, matrix);
  if (!all)
    return;
  Minors minors(b, matrix);
  Value scale = b.frcp(minors.get(all, all));
  SmallVector<Value, 16> result;
  for (unsigned column = 0; column < matrix.numRows; ++column) {
    for (unsigned row = 0; row < matrix.numRows; ++row) {
      Value minor = minors.get(all ^ 1 << column, all ^ 1 << row);
      result.push_back(
          b.fmul((row + column) % 2 ? b.fneg(minor) : minor, scale));
    }
  }
  in.define(inst, result);
}
