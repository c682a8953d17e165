"""Sixteen numbers at a time, for kernels.

`load` gives a value that acts like a NumPy array of length `LANES` but lives in the CPU's vector
registers. It supports + - * /, comparisons, &, | and >>, and np.where, np.minimum, np.maximum,
np.sqrt, np.rint and np.ceil. A plain number on either side is first converted to the lanes' type.

Each lane gets exactly the IEEE operation that NumPy would apply to that element, so formulas from
a reference give the same bits. LLVM splits the vectors to suit whatever CPU it finds.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
WORD = 64  # comparisons whose `bits` fit in one integer
Lanes = Any  # for annotations: these values exist only in compiled code
Code = Any  # numba's and LLVM's objects, which carry no annotations


def whole_vectors(count: int) -> int:
    """`count`, rounded up to a multiple of `LANES`."""
    return -(-count // LANES) * LANES


class _Type(types.Type):
    def __init__(self, dtype: Code) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_Type)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Code, lanes: _Type) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), LANES))


# Memory


def _address(context: Code, builder: Code, signature: Code, args: Code) -> Code:
    """A pointer to `LANES` neighbors along the last axis of args[0], from the index args[1]."""
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, args[0])
    if isinstance(index_type, types.BaseTuple):
        given = list(zip(cgutils.unpack_tuple(builder, args[1]), index_type, strict=True))
    else:
        given = [(args[1], index_type)]
    index = [context.cast(builder, value, kind, types.intp) for value, kind in given]

    def element(lane: int) -> Code:
        at = [*index[:-1], builder.add(index[-1], index[-1].type(lane))]
        return cgutils.get_item_pointer(
            context, builder, array_type, array, at, boundscheck=context.enable_boundscheck
        )

    element(LANES - 1)  # for its bounds check, when those are on
    return builder.bitcast(element(0), context.get_value_type(_Type(array_type.dtype)).as_pointer())


@intrinsic
def load(_: Code, array: Code, index: Code) -> Code:
    """``load(array, (y, x))`` is ``array[y, x : x + LANES]`` of a C-ordered array."""

    def build(context: Code, builder: Code, signature: Code, args: Code) -> Code:
        return builder.load(_address(context, builder, signature, args), align=1)

    return (_Type(array.dtype)(array, index), build) if array.layout == "C" else None


@intrinsic
def store(_: Code, array: Code, index: Code, value: Code) -> Code:
    """``store(array, (y, x), value)`` is ``array[y, x : x + LANES] = value``."""

    def build(context: Code, builder: Code, signature: Code, args: Code) -> None:
        lanes = _convert(context, builder, args[2], value, array.dtype)
        builder.store(lanes, _address(context, builder, signature, args), align=1)

    return (types.void(array, index, value), build) if array.layout == "C" else None


@intrinsic
def prefetch(_: Code, array: Code, index: Code) -> Code:
    """Ask the CPU to start fetching ``array[index]``, which will be needed soon."""

    def build(context: Code, builder: Code, signature: Code, args: Code) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        at = builder.gep(data, [context.cast(builder, args[1], index, types.intp)])
        hints = [ir.IntType(32)(hint) for hint in (0, 3, 1)]  # to read; keep it close; it is data
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), builder.bitcast(at, cgutils.voidptr_t), *hints)

    return types.void(array, index), build


# Making lanes


def _convert(context: Code, builder: Code, value: Code, kind: Code, dtype: Code) -> Code:
    """Lanes of `dtype`, from lanes of another type or from one number."""
    target = context.get_value_type(_Type(dtype))
    if not isinstance(kind, _Type):
        first = builder.insert_element(
            target(None), context.cast(builder, value, kind, dtype), cgutils.int32_t(0)
        )
        return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))
    if value.type == target:
        return value
    wider = dtype.bitwidth > kind.dtype.bitwidth
    if isinstance(kind.dtype, types.Float):
        if isinstance(dtype, types.Float):
            return (builder.fpext if wider else builder.fptrunc)(value, target)
        return builder.fptosi(value, target)
    if isinstance(dtype, types.Float):
        return (builder.sitofp if kind.dtype.signed else builder.uitofp)(value, target)
    return ((builder.sext if kind.dtype.signed else builder.zext) if wider else builder.trunc)(value, target)


@intrinsic
def convert(_: Code, value: Code, dtype: Code) -> Code:
    """``convert(lanes, np.float32)`` is ``lanes.astype(np.float32)``. One number fills every lane."""

    def build(context: Code, builder: Code, signature: Code, args: Code) -> Code:
        return _convert(context, builder, args[0], value, dtype.dtype)

    return _Type(dtype.dtype)(value, dtype), build


@intrinsic
def view(_: Code, value: Code, dtype: Code) -> Code:
    """``view(lanes, np.int32)`` is ``lanes.view(np.int32)``, for a type of the same width."""

    def build(context: Code, builder: Code, signature: Code, args: Code) -> Code:
        return builder.bitcast(args[0], context.get_value_type(signature.return_type))

    return _Type(dtype.dtype)(value, dtype), build


@intrinsic
def lane_numbers(_: Code) -> Code:
    """``np.arange(LANES, dtype=np.int32)``."""
    return _Type(types.int32)(), lambda *_: ir.VectorType(cgutils.int32_t, LANES)(list(range(LANES)))


# From lanes back to one number


def _call(builder: Code, name: str, result: Code, *args: Code) -> Code:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


@intrinsic
def bits(_: Code, mask: Code) -> Code:
    """An integer whose bit i is set where lane i of a comparison is true."""

    def build(context: Code, builder: Code, signature: Code, args: Code) -> Code:
        return builder.zext(builder.bitcast(args[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(mask), build


@intrinsic
def lowest_bit(_: Code, word: Code) -> Code:
    """The position of the lowest set bit of a 64-bit integer. ``word &= word - 1`` clears that bit."""
    return types.int64(word), lambda context, builder, _, args: builder.cttz(args[0], cgutils.true_bit)


@intrinsic
def count_bits(_: Code, word: Code) -> Code:
    """The number of set bits in a 64-bit integer."""
    return types.int64(word), lambda context, builder, _, args: builder.ctpop(args[0])


def _reduction(name: str, lanes: Code) -> Code:
    def build(context: Code, builder: Code, signature: Code, args: Code) -> Code:
        full_name = f"llvm.vector.reduce.{name}.v{LANES}f{lanes.dtype.bitwidth}"
        return _call(builder, full_name, args[0].type.element, args[0])

    return lanes.dtype(lanes), build


@intrinsic
def smallest(_: Code, lanes: Code) -> Code:
    """``lanes.min()`` of floats."""
    return _reduction("fmin", lanes)


@intrinsic
def largest(_: Code, lanes: Code) -> Code:
    """``lanes.max()`` of floats."""
    return _reduction("fmax", lanes)


# Arithmetic


def _common_dtype(*kinds: Code) -> Code:
    """The one dtype of the lanes among `kinds`; None if there are no lanes, or two dtypes."""
    dtypes = {kind.dtype for kind in kinds if isinstance(kind, _Type)}
    return dtypes.pop() if len(dtypes) == 1 else None


def _binary(function: Code, on_floats: Code, on_integers: Code, compares: bool = False) -> None:
    """Teach numba ``function(a, b)`` for lanes, given the LLVM instructions that do it."""

    def result_type(a: Code, b: Code) -> Code:
        dtype = _common_dtype(a, b)
        return None if dtype is None else _Type(types.boolean if compares else dtype)

    def build(context: Code, builder: Code, signature: Code, args: Code) -> Code:
        dtype = _common_dtype(*signature.args)
        a, b = (_convert(context, builder, *arg, dtype) for arg in zip(args, signature.args, strict=True))
        return (on_floats if isinstance(dtype, types.Float) else on_integers)(builder, a, b)

    type_callable(function)(lambda _: result_type)
    for kinds in (_Type, _Type), (_Type, types.Number), (types.Number, _Type):
        lower_builtin(function, *kinds)(build)


def _comparisons(symbol: str) -> tuple[Callable[..., Code], Callable[..., Code]]:
    """Any comparison with NaN is false. Integers are compared as signed."""
    return (
        lambda builder, a, b: builder.fcmp_ordered(symbol, a, b),
        lambda builder, a, b: builder.icmp_signed(symbol, a, b),
    )


def _selections(symbol: str) -> tuple[Callable[..., Code], Callable[..., Code]]:
    return (
        lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), a, b),
        lambda builder, a, b: builder.select(builder.icmp_signed(symbol, a, b), a, b),
    )


def _unary(function: Code, name: str) -> None:
    def build(context: Code, builder: Code, signature: Code, args: Code) -> Code:
        return _call(builder, f"llvm.{name}.v{LANES}f{signature.args[0].dtype.bitwidth}", args[0].type, *args)

    type_callable(function)(lambda _: lambda a: a if isinstance(a, _Type) else None)
    lower_builtin(function, _Type)(build)


@type_callable(np.where)
def _type_where(_: Code) -> Code:
    return lambda mask, a, b: _Type(_common_dtype(a, b)) if isinstance(mask, _Type) else None


@lower_builtin(np.where, _Type, types.Any, types.Any)
def _build_where(context: Code, builder: Code, signature: Code, args: Code) -> Code:
    dtype = signature.return_type.dtype
    return builder.select(
        args[0], *(_convert(context, builder, args[i], signature.args[i], dtype) for i in (1, 2))
    )


_binary(operator.add, ir.IRBuilder.fadd, ir.IRBuilder.add)
_binary(operator.sub, ir.IRBuilder.fsub, ir.IRBuilder.sub)
_binary(operator.mul, ir.IRBuilder.fmul, ir.IRBuilder.mul)
_binary(operator.truediv, ir.IRBuilder.fdiv, None)
_binary(operator.and_, None, ir.IRBuilder.and_)
_binary(operator.or_, None, ir.IRBuilder.or_)
_binary(operator.rshift, None, ir.IRBuilder.ashr)
_binary(np.minimum, *_selections("<"))
_binary(np.maximum, *_selections(">"))
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
    _binary(getattr(operator, _name), *_comparisons(_symbol), compares=True)
_unary(np.sqrt, "sqrt")
_unary(np.rint, "rint")
_unary(np.ceil, "ceil")
