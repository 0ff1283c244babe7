// What an SP lane can be asked to do. rtl/cosim/control.h has the same numbers, and
// docs/reference/rtl.md the meanings.
package sp_pkg;

  typedef enum logic [4:0] {
    OpNone,
    // sp_integer_alu
    OpMove,
    OpSelect,
    OpAdd,
    OpSubtract,
    OpAddCarry,
    OpSubtractCarry,
    OpNegate,
    OpAbsolute,
    OpMinimum,
    OpMaximum,
    OpCompare,
    OpAnd,
    OpOr,
    OpXor,
    OpNot,
    OpShiftLeft,
    OpShiftRight,
    OpFunnelLeft,
    OpFunnelRight,
    // sp_integer_multiplier
    OpMultiplyAdd,
    OpMultiplyAddHigh,
    // sp_float_compare
    OpFloatAbsolute,
    OpFloatMinimum,
    OpFloatMaximum,
    OpFloatCompare,
    // sp_float_to_integer
    OpFloatToInteger,
    // sp_fma
    OpIntegerToFloat,
    OpFloatAdd,
    OpFloatMultiply,
    OpFloatFused,
    OpFloatTruncated
  } op_e;

  typedef enum logic [1:0] {Size16, Size24, Size32, Size64} size_e;

  typedef enum logic [1:0] {RoundNearestEven, RoundTowardZero, RoundDown, RoundUp} rounding_e;

  typedef struct packed {
    logic       negate_addend;
    logic       negate_product;
    logic       saturate;
    logic       flush;
    // The set of outcomes that make a comparison true: {unordered, greater, equal, less}.
    logic [3:0] relation;
    rounding_e  rounding;
    logic       is_signed;
    size_e      size;
    op_e        op;
  } control_t;

endpackage
