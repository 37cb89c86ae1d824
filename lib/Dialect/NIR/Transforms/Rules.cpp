//===- Rules.cpp - The algebraic rules ------------------------------------===//
//
// One line for each rule: the permissions that it needs, the pattern, the
// replacement, and any guard. Rule.h explains the terms, and a unit test checks
// every line against the evaluators, on all that its permissions leave.
//
// `a` to `e` match any value, and `k`, `l` and `m` a constant. Constants are
// gathered on the right and moved outward, where they meet each other or become
// the offset of an access. Ops on constants, and ops whose range has one
// member, are folded before any rule is tried.
//
// These rules also run after lowering, so a replacement may use only the ops of
// its pattern and those that every target has.
//
//===----------------------------------------------------------------------===//

#include "Rule.h"

// A namespace of their own lets the names hide those of the C library.
namespace nir::rules {
namespace {
using enum Opcode;

constexpr Function bitcast{Bitcast}, f2f{F2F}, f2i{F2I}, f2u{F2U}, fabs{FAbs},
    fadd{FAdd}, fceil{FCeil}, fdiv{FDiv}, feq{FEq}, fexp2{FExp2},
    ffloor{FFloor}, ffma{FFma}, ffmaFused{FFmaFused}, fge{FGe},
    findLsb{FindLsb}, flog2{FLog2}, flt{FLt}, fmax{FMax}, fmin{FMin},
    fmul{FMul}, fne{FNe}, fneg{FNeg}, fpow{FPow}, frcp{FRcp}, frsq{FRsq},
    fsat{FSat}, fsqrt{FSqrt}, ftrunc{FTrunc}, i2f{I2F}, iabs{IAbs}, iadd{IAdd},
    iand{IAnd}, ibfe{IBfe}, idiv{IDiv}, ieq{IEq}, ige{IGe}, ilt{ILt},
    imax{IMax}, imin{IMin}, imod{IMod}, imul{IMul}, imul24{IMul24}, ine{INe},
    ineg{INeg}, inot{INot}, ior{IOr}, irem{IRem}, ishl{IShl}, ishr{IShr},
    isub{ISub}, ixor{IXor}, pack{Pack}, select{Select}, sext{SExt},
    trunc{Trunc}, u2f{U2F}, ubfe{UBfe}, udiv{UDiv}, uge{UGe}, ult{ULt},
    umax{UMax}, umin{UMin}, umod{UMod}, umul24{UMul24}, unpackHigh{UnpackHigh},
    ushr{UShr}, zext{ZExt};

constexpr Term leaf(Node::Kind kind, uint8_t variable) {
  return Node{.kind = kind, .variable = variable};
}
constexpr Term a = leaf(Node::Variable, 0), b = leaf(Node::Variable, 1),
               c = leaf(Node::Variable, 2), d = leaf(Node::Variable, 3),
               e = leaf(Node::Variable, 4), k = leaf(Node::Constant, 5),
               l = leaf(Node::Constant, 6), m = leaf(Node::Constant, 7);

/// The number of bits in a variable.
constexpr Term width(Term x) { return leaf(Node::Width, x.nodes[0].variable); }
/// For a guard: whether a variable is known not to be NaN.
constexpr Term isNumber(Term x) {
  return leaf(Node::IsNumber, x.nodes[0].variable);
}
/// An op that nothing else uses, and so dies with the pattern.
constexpr Term once(Term op) {
  op.nodes[0].isUsedOnce = true;
  return op;
}

constexpr Term both(Term x, Term y) { return iand(x, y); }
constexpr Term isZero(Term x) { return ieq(x, 0); }
constexpr Term isNatural(Term x) { return ige(x, 0); }
constexpr Term isPowerOfTwo(Term x) {
  return both(isZero(iand(x, iadd(x, -1))), ine(x, 0));
}
constexpr Term isShift(Term x) { return ult(x, width(a)); }
constexpr Term isWidth(Term x, int bits) { return ieq(width(x), bits); }
constexpr Term fits(Term x, Term bits) { return isZero(ushr(x, bits)); }
constexpr Term lowBits(Term count) { return inot(ishl(-1, count)); }

constexpr Rule exact(Term pattern, Term replacement) {
  return {Permission::None, pattern, replacement};
}
constexpr Rule with(Permission needs, Term pattern, Term replacement) {
  return {needs, pattern, replacement};
}

constexpr Permission contract = Permission::Contract,
                     reassoc = Permission::Reassoc, recip = Permission::Recip,
                     transform = Permission::Transform,
                     nnan = Permission::NoNaN, ninf = Permission::NoInf,
                     nsz = Permission::NoSignedZero,
                     unflushed = Permission::Unflushed,
                     rescale = Permission::Rescale;
/// An op on the way may give NaN where the whole does not, as 0 * inf does.
constexpr Permission ordinary = nnan | ninf | nsz;

// clang-format off
constexpr Rule table[] = {
  // Sums.
  exact(iadd(a, 0), a),
  exact(iadd(iadd(a, k), l), iadd(a, iadd(k, l))),
  exact(iadd(isub(k, a), l), isub(iadd(k, l), a)),
  exact(iadd(isub(a, b), b), a),
  exact(iadd(a, ineg(b)), isub(a, b)),
  exact(iadd(once(iadd(a, k)), b), iadd(iadd(a, b), k)).early(),
  exact(iadd(once(imul(a, b)), once(imul(a, c))), imul(a, iadd(b, c))),
  exact(iadd(once(ishl(a, k)), once(ishl(b, k))), ishl(iadd(a, b), k)),
  exact(isub(a, a), 0),
  exact(isub(a, k), iadd(a, ineg(k))),
  exact(isub(0, a), ineg(a)),
  exact(isub(a, ineg(b)), iadd(a, b)),
  exact(isub(iadd(a, b), a), b),
  exact(isub(a, iadd(a, b)), ineg(b)),
  exact(isub(a, isub(a, b)), b),
  exact(isub(iadd(a, b), iadd(a, c)), isub(b, c)),
  exact(isub(k, iadd(a, l)), isub(isub(k, l), a)),
  exact(isub(once(iadd(a, k)), b), iadd(isub(a, b), k)).early(),
  exact(isub(a, once(iadd(b, k))), iadd(isub(a, b), ineg(k))).early(),
  exact(isub(a, iand(a, k)), iand(a, inot(k))),
  exact(ineg(ineg(a)), a),
  exact(ineg(once(isub(a, b))), isub(b, a)),
  exact(iabs(iabs(a)), iabs(a)),
  exact(iabs(ineg(a)), iabs(a)),
  exact(iabs(a), a).when(isNatural(a)),

  // Products.
  exact(imul(a, 1), a),
  exact(imul(a, -1), ineg(a)),
  exact(imul(a, k), ishl(a, findLsb(k))).when(isPowerOfTwo(k)),
  exact(imul(imul(a, k), l), imul(a, imul(k, l))),
  exact(imul(ishl(a, k), l), imul(a, ishl(l, k))),
  exact(imul(once(iadd(a, k)), l), iadd(imul(a, l), imul(k, l))),
  exact(imul(zext(a), b), select(a, b, 0)).when(isWidth(a, 1)),
  exact(imul(a, b), umul24(a, b))
      .when(both(isWidth(a, 32), fits(ior(a, b), 24))).late(),
  exact(imul24(a, k), ishl(a, findLsb(k)))
      .when(both(isPowerOfTwo(k), fits(ior(a, k), 23))),

  // Quotients and remainders.
  exact(udiv(a, k), ushr(a, findLsb(k))).when(isPowerOfTwo(k)),
  exact(umod(a, k), iand(a, iadd(k, -1))).when(isPowerOfTwo(k)),
  exact(umod(a, b), a).when(ult(a, b)),
  exact(idiv(a, 1), a),
  exact(idiv(a, b), udiv(a, b)).when(isNatural(ior(a, b))),
  exact(irem(a, b), umod(a, b)).when(isNatural(ior(a, b))),
  exact(imod(a, b), umod(a, b)).when(isNatural(ior(a, b))),
  exact(imod(a, k), iand(a, iadd(k, -1)))
      .when(both(isPowerOfTwo(k), isNatural(k))),

  // Bounds.
  exact(imin(a, a), a),
  exact(imax(a, a), a),
  exact(umin(a, a), a),
  exact(umax(a, a), a),
  exact(imin(a, b), a).when(ige(b, a)),
  exact(imax(a, b), a).when(ige(a, b)),
  exact(umin(a, b), a).when(uge(b, a)),
  exact(umax(a, b), a).when(uge(a, b)),
  exact(imin(imin(a, k), l), imin(a, imin(k, l))),
  exact(imax(imax(a, k), l), imax(a, imax(k, l))),
  exact(umin(umin(a, k), l), umin(a, umin(k, l))),
  exact(umax(umax(a, k), l), umax(a, umax(k, l))),

  // Logic, on bits and on booleans.
  exact(inot(inot(a)), a),
  exact(iand(a, a), a),
  exact(iand(a, inot(a)), 0),
  exact(iand(a, k), a).when(isZero(iand(a, inot(k)))),
  exact(iand(iand(a, k), l), iand(a, iand(k, l))),
  exact(iand(iand(a, b), a), iand(a, b)),
  exact(iand(ior(a, b), a), a),
  exact(iand(ior(a, b), k), iand(a, k)).when(isZero(iand(b, k))),
  exact(iand(iadd(a, b), k), iand(a, k))
      .when(both(isZero(iand(k, iadd(k, 1))), isZero(iand(b, k)))),
  exact(iand(ishr(a, k), l), iand(ushr(a, k), l))
      .when(isZero(iand(l, inot(ushr(-1, k))))),
  exact(iand(inot(a), inot(b)), inot(ior(a, b))),
  exact(iand(uge(a, b), ult(a, b)), 0),
  exact(ior(a, 0), a),
  exact(ior(a, a), a),
  exact(ior(a, inot(a)), -1),
  exact(ior(ior(a, k), l), ior(a, ior(k, l))),
  exact(ior(ior(a, b), a), ior(a, b)),
  exact(ior(iand(a, b), a), a),
  exact(ior(iand(a, k), iand(a, l)), iand(a, ior(k, l))),
  exact(ior(inot(a), inot(b)), inot(iand(a, b))),
  exact(ixor(a, 0), a),
  exact(ixor(a, a), 0),
  exact(ixor(a, -1), inot(a)),
  exact(ixor(ixor(a, k), l), ixor(a, ixor(k, l))),
  exact(ixor(ixor(a, b), a), b),

  // Shifts and fields.
  exact(ishl(a, 0), a),
  exact(ishr(a, 0), a),
  exact(ushr(a, 0), a),
  exact(ishl(a, iand(b, 31)), ishl(a, b)).when(isWidth(a, 32)),
  exact(ishr(a, iand(b, 31)), ishr(a, b)).when(isWidth(a, 32)),
  exact(ushr(a, iand(b, 31)), ushr(a, b)).when(isWidth(a, 32)),
  exact(ishr(a, b), ushr(a, b)).when(isNatural(a)),
  exact(ishl(ishl(a, k), l), ishl(a, iadd(k, l)))
      .when(both(isShift(ior(k, l)), isShift(iadd(k, l)))),
  exact(ushr(ushr(a, k), l), ushr(a, iadd(k, l)))
      .when(both(isShift(ior(k, l)), isShift(iadd(k, l)))),
  exact(ishr(ishr(a, k), l), ishr(a, iadd(k, l)))
      .when(both(isShift(ior(k, l)), isShift(iadd(k, l)))),
  exact(ishl(ushr(a, k), k), iand(a, ishl(-1, k))),
  exact(ishl(ishr(a, k), k), iand(a, ishl(-1, k))),
  exact(ushr(ishl(a, k), k), iand(a, ushr(-1, k))),
  exact(ushr(ishl(a, k), l), ishl(a, isub(k, l)))
      .when(both(both(isShift(k), ult(l, k)), uge(ushr(-1, k), a))),
  exact(ushr(ishl(a, k), l), ushr(a, isub(l, k)))
      .when(both(both(isShift(l), ult(k, l)), uge(ushr(-1, k), a))),
  exact(ushr(ior(a, b), k), ushr(a, k)).when(fits(b, k)),
  exact(ushr(iadd(a, b), k), ushr(a, k))
      .when(both(fits(b, k), isZero(iand(a, lowBits(k))))),
  exact(ishl(once(iadd(a, k)), l), iadd(ishl(a, l), ishl(k, l))),
  exact(ishl(once(imul(a, k)), l), imul(a, ishl(k, l))),
  exact(ishl(once(zext(a)), k), select(a, ishl(1, k), 0)).when(isWidth(a, 1)),
  exact(ubfe(a, b, k), iand(ushr(a, b), lowBits(k))).when(isShift(k)),
  exact(ibfe(a, k, l), ishr(ishl(a, isub(ineg(k), l)), ineg(l)))
      .when(both(ult(k, width(a)), ult(iadd(l, -1), isub(width(a), k)))),

  // Comparisons of integers.
  exact(ieq(a, a), 1),
  exact(ine(a, a), 0),
  exact(ilt(a, a), 0),
  exact(ige(a, a), 1),
  exact(ult(a, a), 0),
  exact(uge(a, a), 1),
  exact(ieq(a, b), inot(ixor(a, b))).when(isWidth(a, 1)),
  exact(ine(a, b), ixor(a, b)).when(isWidth(a, 1)),
  exact(ult(0, a), ine(a, 0)),
  exact(uge(0, a), ieq(a, 0)),
  exact(ult(a, 1), ieq(a, 0)),
  exact(uge(a, 1), ine(a, 0)),
  exact(ieq(iadd(a, k), l), ieq(a, isub(l, k))),
  exact(ine(iadd(a, k), l), ine(a, isub(l, k))),
  exact(ieq(isub(a, b), 0), ieq(a, b)),
  exact(ine(isub(a, b), 0), ine(a, b)),
  exact(ieq(zext(a), 0), inot(a)),
  exact(ine(zext(a), 0), a),
  exact(ieq(zext(a), 1), a),
  exact(ine(zext(a), 1), inot(a)),
  exact(ine(sext(a), 0), a),
  exact(ieq(select(a, k, l), m), select(a, ieq(k, m), ieq(l, m))),
  exact(ine(select(a, k, l), m), select(a, ine(k, m), ine(l, m))),
  exact(ine(once(iand(once(ushr(a, k)), l)), 0), ine(iand(a, ishl(l, k)), 0)),
  exact(ieq(once(iand(once(ushr(a, k)), l)), 0), ieq(iand(a, ishl(l, k)), 0)),
  exact(inot(ieq(a, b)), ine(a, b)),
  exact(inot(ine(a, b)), ieq(a, b)),
  exact(inot(ilt(a, b)), ige(a, b)),
  exact(inot(ige(a, b)), ilt(a, b)),
  exact(inot(ult(a, b)), uge(a, b)),
  exact(inot(uge(a, b)), ult(a, b)),

  // Selects.
  exact(select(a, b, b), b),
  exact(select(inot(a), b, c), select(a, c, b)),
  exact(select(a, select(a, b, c), d), select(a, b, d)),
  exact(select(a, b, select(a, c, d)), select(a, b, d)),
  exact(select(a, b, 0), iand(a, b)).when(isWidth(b, 1)),
  exact(select(a, 0, b), iand(inot(a), b)).when(isWidth(b, 1)),
  exact(select(a, 1, b), ior(a, b)).when(isWidth(b, 1)),
  exact(select(a, b, 1), ior(inot(a), b)).when(isWidth(b, 1)),
  exact(select(a, b, a), iand(a, b)),
  exact(select(a, a, b), ior(a, b)),
  exact(select(a, once(select(b, c, d)), d), select(iand(a, b), c, d)),
  exact(select(a, c, once(select(b, c, d))), select(ior(a, b), c, d)),
  exact(select(ilt(a, b), a, b), imin(a, b)),
  exact(select(ilt(a, b), b, a), imax(a, b)),
  exact(select(ige(a, b), a, b), imax(a, b)),
  exact(select(ige(a, b), b, a), imin(a, b)),
  exact(select(ult(a, b), a, b), umin(a, b)),
  exact(select(ult(a, b), b, a), umax(a, b)),
  exact(select(uge(a, b), a, b), umax(a, b)),
  exact(select(uge(a, b), b, a), umin(a, b)),
  // A bound ignores NaN, so it must be the number that a failed test chooses.
  with(nsz | unflushed, select(flt(a, b), a, b), fmin(a, b)).when(isNumber(b)),
  with(nsz | unflushed, select(flt(b, a), a, b), fmax(a, b)).when(isNumber(b)),
  with(nsz | unflushed, select(fge(a, b), a, b), fmax(a, b)).when(isNumber(b)),
  with(nsz | unflushed, select(fge(b, a), a, b), fmin(a, b)).when(isNumber(b)),
  with(nsz | unflushed, select(flt(a, 0), fneg(a), a), fabs(a)),
  exact(iadd(once(select(a, k, l)), m), select(a, iadd(k, m), iadd(l, m))),
  exact(ishl(once(select(a, k, l)), m), select(a, ishl(k, m), ishl(l, m))),
  exact(fadd(once(select(a, k, l)), m), select(a, fadd(k, m), fadd(l, m))),
  exact(fmul(once(select(a, k, l)), m), select(a, fmul(k, m), fmul(l, m))),
  exact(i2f(once(select(a, k, l))), select(a, i2f(k), i2f(l))),
  exact(u2f(once(select(a, k, l))), select(a, u2f(k), u2f(l))),
  exact(f2f(once(select(a, k, l))), select(a, f2f(k), f2f(l))),

  // Conversions.
  exact(bitcast(a), a),
  exact(bitcast(bitcast(a)), bitcast(a)),
  exact(zext(zext(a)), zext(a)),
  exact(sext(sext(a)), sext(a)),
  exact(sext(zext(a)), zext(a)),
  exact(trunc(zext(a)), zext(a)),
  exact(trunc(sext(a)), sext(a)),
  exact(trunc(trunc(a)), trunc(a)),
  exact(trunc(pack(a, b)), zext(a)),
  exact(unpackHigh(pack(a, b)), b),
  exact(pack(trunc(a), unpackHigh(a)), a),
  exact(i2f(zext(a)), u2f(a)).when(isWidth(a, 1)),
  exact(u2f(zext(a)), u2f(a)).when(isWidth(a, 1)),
  exact(u2f(zext(a)), u2f(a)).when(isWidth(a, 16)),
  exact(i2f(zext(a)), u2f(a)).when(isWidth(a, 16)),
  exact(i2f(sext(a)), i2f(a)).when(isWidth(a, 16)),
  exact(f2i(ftrunc(a)), f2i(a)),
  exact(f2u(ftrunc(a)), f2u(a)),
  exact(f2u(ffloor(a)), f2u(a)),
  with(unflushed, f2f(f2f(a)), f2f(a)).when(isWidth(a, 16)),

  // Signs. They move outward, so that opposite values share their work.
  with(unflushed, fneg(fneg(a)), a),
  exact(fabs(fneg(a)), fabs(a)),
  exact(fabs(fabs(a)), fabs(a)),
  exact(fabs(fsat(a)), fsat(a)),
  exact(fabs(u2f(a)), u2f(a)),
  exact(fabs(fmul(a, a)), fmul(a, a)),
  exact(fmul(fneg(a), fneg(b)), fmul(a, b)),
  exact(fmul(fabs(a), fabs(a)), fmul(a, a)),
  exact(fmul(fneg(a), k), fmul(a, fneg(k))),
  exact(fneg(once(fmul(a, k))), fmul(a, fneg(k))),
  exact(fmul(fneg(a), b), fneg(fmul(a, b))),
  exact(frcp(fneg(a)), fneg(frcp(a))),
  with(nsz, fadd(fneg(a), fneg(b)), fneg(fadd(a, b))),

  // Float sums and products.
  with(unflushed, fadd(a, -0.0), a),
  with(nsz | unflushed, fadd(a, 0), a),
  with(nnan | ninf, fadd(a, fneg(a)), 0),
  with(reassoc | ordinary | unflushed, fadd(fadd(a, b), fneg(a)), b),
  with(reassoc, fadd(fadd(a, k), l), fadd(a, fadd(k, l))),
  with(reassoc | ordinary,
       fadd(once(fmul(a, b)), once(fmul(a, c))), fmul(a, fadd(b, c))),
  with(reassoc | ordinary,
       fadd(once(fmul(a, b)), once(fneg(once(fmul(a, c))))),
       fmul(a, fadd(b, fneg(c)))),
  with(reassoc | ordinary | rescale,
       fadd(once(fmul(once(fmul(a, b)), c)), once(fmul(once(fmul(a, d)), e))),
       fmul(a, fadd(fmul(b, c), fmul(d, e)))).when(isWidth(a, 32)),
  with(reassoc | ordinary | rescale,
       fadd(once(fmul(a, b)), once(fmul(once(fmul(a, c)), d))),
       fmul(a, fadd(b, fmul(c, d)))).when(isWidth(a, 32)),
  with(unflushed, fmul(a, 1), a),
  exact(fmul(a, -1), fneg(a)),
  with(ordinary, fmul(a, 0), 0),
  with(ordinary, fmul(a, -0.0), 0),
  with(reassoc, fmul(fmul(a, k), l), fmul(a, fmul(k, l)))
      .when(both(flt(fabs(fmul(k, l)), 6e4), flt(1e-4, fabs(fmul(k, l))))),
  with(ordinary | unflushed, fmul(u2f(a), b), select(a, b, 0))
      .when(isWidth(a, 1)),
  with(transform | nnan | nsz, fmul(frsq(a), frsq(a)), frcp(a)),
  with(transform | nnan | nsz | unflushed, fmul(fsqrt(a), fsqrt(a)), a),
  with(transform, fmul(once(fexp2(a)), once(fexp2(b))), fexp2(fadd(a, b))),
  exact(ffma(a, 1, b), fadd(a, b)),
  exact(ffma(a, -1, b), fadd(fneg(a), b)),
  exact(ffmaFused(a, 1, b), fadd(a, b)),
  exact(ffmaFused(a, -1, b), fadd(fneg(a), b)),
  with(nsz, ffmaFused(a, b, 0), fmul(a, b)),
  with(ordinary | unflushed, ffma(a, 0, b), b),
  with(nsz, ffma(a, b, 0), fmul(a, b)),
  with(contract, ffma(k, l, a), fadd(a, fmul(k, l)))
      .when(feq(ffmaFused(k, l, fneg(fmul(k, l))), 0)),

  // Quotients, roots and powers.
  with(recip, fdiv(a, b), fmul(a, frcp(b))),
  with(transform | unflushed, frcp(frcp(a)), a),
  with(contract, frcp(fsqrt(a)), frsq(a)),
  with(contract, frcp(frsq(a)), fsqrt(a)),
  with(transform, frcp(once(fexp2(a))), fexp2(fneg(a))),
  with(transform, fsqrt(fmul(a, a)), fabs(a)),
  with(transform | nnan | nsz | unflushed, fexp2(flog2(a)), a),
  with(transform | nsz | unflushed, flog2(fexp2(a)), a),
  with(transform, fpow(a, 0), 1),
  with(transform | unflushed, fpow(a, 1), a),
  with(transform, fpow(a, 2), fmul(a, a)),
  with(transform, fpow(a, 3), fmul(fmul(a, a), a)),
  with(transform, fpow(a, 4), fmul(fmul(a, a), fmul(a, a))),
  with(transform, fpow(a, 5), fmul(fmul(fmul(a, a), fmul(a, a)), a)),
  with(transform, fpow(a, 8), fpow(fmul(a, a), 4)),
  with(transform | ninf | nsz, fpow(a, 0.5), fsqrt(a)),
  with(transform, fpow(a, -1), frcp(a)),
  with(transform, fpow(2, a), fexp2(a)),

  // Float bounds and rounding.
  with(unflushed, fmin(a, a), a),
  with(unflushed, fmax(a, a), a),
  exact(fmin(fmin(a, k), l), fmin(a, fmin(k, l))),
  exact(fmax(fmax(a, k), l), fmax(a, fmax(k, l))),
  exact(fmin(fmax(a, 0), 1), fsat(a)),
  with(nnan, fmax(fmin(a, 1), 0), fsat(a)),
  with(nnan, fmax(fabs(a), 0), fabs(a)),
  with(nnan, fmax(fmul(a, a), 0), fmul(a, a)),
  with(nnan, fmax(fexp2(a), 0), fexp2(a)),
  exact(fmax(a, fneg(a)), fabs(a)),
  with(nnan, fmin(fabs(a), 1), fsat(fabs(a))),
  exact(fmax(fsat(a), 0), fsat(a)),
  exact(fmin(fsat(a), 1), fsat(a)),
  exact(fsat(fsat(a)), fsat(a)),
  exact(fsat(fmax(a, 0)), fsat(a)),
  with(nnan, fsat(fmin(a, 1)), fsat(a)),
  exact(fsat(u2f(a)), u2f(a)).when(isWidth(a, 1)),
  exact(ffloor(ffloor(a)), ffloor(a)),
  exact(ffloor(i2f(a)), i2f(a)),
  exact(ffloor(u2f(a)), u2f(a)),
  exact(fceil(fceil(a)), fceil(a)),
  exact(ftrunc(ffloor(a)), ffloor(a)),

  // Comparisons of floats. `flt` is not the opposite of `fge`, because of NaN.
  exact(inot(feq(a, b)), fne(a, b)),
  exact(inot(fne(a, b)), feq(a, b)),
  exact(flt(a, a), 0),
  exact(flt(fneg(a), fneg(b)), flt(b, a)),
  exact(fge(fneg(a), fneg(b)), fge(b, a)),
  exact(feq(fabs(a), 0), feq(a, 0)),
  exact(fne(fabs(a), 0), fne(a, 0)),
  exact(fne(u2f(a), 0), a),
  exact(feq(u2f(a), 0), inot(a)),
  exact(flt(0, u2f(a)), a),
  exact(feq(select(a, k, l), m), select(a, feq(k, m), feq(l, m))),
  exact(fne(select(a, k, l), m), select(a, fne(k, m), fne(l, m))),
  exact(flt(select(a, k, l), m), select(a, flt(k, m), flt(l, m))),
  exact(flt(m, select(a, k, l)), select(a, flt(m, k), flt(m, l))),
  exact(ior(once(flt(a, c)), once(flt(b, c))), flt(fmin(a, b), c)),
  exact(ior(once(flt(c, a)), once(flt(c, b))), flt(c, fmax(a, b))),
  with(reassoc | unflushed, flt(once(fadd(a, b)), 0), flt(a, fneg(b))),
  with(reassoc | unflushed, flt(0, once(fadd(a, b))), flt(fneg(b), a)),
};
// clang-format on

} // namespace

llvm::ArrayRef<Rule> getRules() { return table; }

} // namespace nir::rules
