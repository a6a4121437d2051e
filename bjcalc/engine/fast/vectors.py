"""Eight doubles that the processor handles as one value, for loops that numba compiles.

Numba vectorises a loop through memory, but does not keep a running sum of vectors in registers.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types

intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic
"""Each gets its arguments' types, and gives its signature and a function that emits its code."""

WIDTH = 8
_DOUBLES = ir.VectorType(ir.DoubleType(), WIDTH)
_FUSED = ("contract",)


class _VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__("bjcalc.Vector")


_VECTOR = _VectorType()
_Model: Any = extending.models.PrimitiveModel
extending.register_model(_VectorType)(lambda manager, kind: _Model(manager, kind, _DOUBLES))


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), _DOUBLES.as_pointer())


@intrinsic
def zeros(_typing: Any) -> Any:
    return _VECTOR(), lambda *_: ir.Constant(_DOUBLES, [0.0] * WIDTH)


@intrinsic
def load(_typing: Any, array: Any, index: Any) -> Any:
    """From a contiguous array of doubles, at a position that counts through all its axes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=8)

    return _VECTOR(array, types.intp), emit


@intrinsic
def store(_typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=8)

    return types.void(array, types.intp, _VECTOR), emit


@intrinsic
def add_scaled(_typing: Any, total: Any, factor: Any, vector: Any) -> Any:
    """total + factor * vector"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        so_far, scalar, doubles = values
        factors = ir.Constant(_DOUBLES, None)
        for lane in range(WIDTH):
            factors = builder.insert_element(factors, scalar, ir.IntType(32)(lane))
        return builder.fadd(so_far, builder.fmul(factors, doubles, flags=_FUSED), flags=_FUSED)

    return _VECTOR(_VECTOR, types.float64, _VECTOR), emit


@intrinsic
def multiply(_typing: Any, first: Any, second: Any) -> Any:
    return _VECTOR(_VECTOR, _VECTOR), lambda _context, builder, _signature, values: builder.fmul(
        *values
    )
