// Integer operations other than multiplication, in two cycles. Operands are extended to 64 bits, so
// one adder, comparator and shifter serve 16- and 32-bit values and the pairs that hold addresses.
module sp_integer_alu (
  input  logic          clk_i,
  input  logic          start_i,
  input  sp_pkg::op_e   op_i,
  input  sp_pkg::size_e size_i,
  input  logic          signed_i,
  input  logic          saturate_i,
  input  logic [3:0]    relation_i,
  input  logic [63:0]   a_i,
  input  logic [63:0]   b_i,
  input  logic [31:0]   c_i,
  output logic [63:0]   result_o,
  output logic          flag_o
);

  // {carry out of bit 31, sum}
  function automatic logic [64:0] add(logic [63:0] a, logic [63:0] b);
    logic from_zero, inverts, carry;
    logic [63:0] x, y, sum;
    from_zero = op_i == sp_pkg::OpNegate || op_i == sp_pkg::OpAbsolute;
    inverts = op_i == sp_pkg::OpAbsolute ? a[63]
                                         : op_i != sp_pkg::OpAdd && op_i != sp_pkg::OpAddCarry;
    carry = op_i == sp_pkg::OpAddCarry || op_i == sp_pkg::OpSubtractCarry ? c_i[0] : inverts;
    x = from_zero ? '0 : a;
    y = (from_zero ? a : b) ^ {64{inverts}};
    sum = x + y + 64'(carry);
    add = {sum[32] ^ x[32] ^ y[32], sum[63:32],
           saturate_i ? sp_math_pkg::saturated(sum[32:0]) : sum[31:0]};
  endfunction

  function automatic logic [63:0] order(logic [63:0] a, logic [63:0] b);
    logic less;
    less = {a[63] ^ signed_i, a[62:0]} < {b[63] ^ signed_i, b[62:0]};
    if (op_i == sp_pkg::OpCompare) begin
      order = 64'((relation_i & {1'b0, !less && a != b, a == b, less}) != '0);
    end else begin
      order = less == (op_i == sp_pkg::OpMinimum) ? a : b;
    end
  endfunction

  function automatic logic [63:0] shift(logic [63:0] a);
    logic funnel, left;
    logic [31:0] count;
    logic [63:0] value, fill, shifted;
    funnel = op_i == sp_pkg::OpFunnelLeft || op_i == sp_pkg::OpFunnelRight;
    left = op_i == sp_pkg::OpShiftLeft || op_i == sp_pkg::OpFunnelLeft;
    if (funnel) count = saturate_i && c_i > 32'd31 ? 32'd32 : 32'(c_i[4:0]);
    else count = b_i[31:0];
    value = funnel ? {b_i[31:0], a[31:0]} : a;
    fill = {64{op_i == sp_pkg::OpShiftRight && signed_i && a[63]}};
    if (count > 32'd63) shifted = fill;
    else shifted = left ? value << count[5:0] : (value ^ fill) >> count[5:0] ^ fill;
    shift = op_i == sp_pkg::OpFunnelLeft ? shifted >> 32 : shifted;
  endfunction

  function automatic logic [64:0] compute(logic [63:0] a, logic [63:0] b);
    unique case (op_i)
      sp_pkg::OpMove:   compute = {1'b0, a};
      sp_pkg::OpSelect: compute = {1'b0, c_i != '0 ? a : b};
      sp_pkg::OpAnd:    compute = {1'b0, a & b};
      sp_pkg::OpOr:     compute = {1'b0, a | b};
      sp_pkg::OpXor:    compute = {1'b0, a ^ b};
      sp_pkg::OpNot:    compute = {1'b0, ~a};
      sp_pkg::OpMinimum, sp_pkg::OpMaximum, sp_pkg::OpCompare: compute = {1'b0, order(a, b)};
      sp_pkg::OpShiftLeft, sp_pkg::OpShiftRight, sp_pkg::OpFunnelLeft, sp_pkg::OpFunnelRight:
        compute = {1'b0, shift(a)};
      default: compute = add(a, b);
    endcase
  endfunction

  logic        started_q, carry_q, gives_carry_q, if_zero_q, if_not_zero_q;
  logic [63:0] value_q;

  always_ff @(posedge clk_i) begin
    started_q <= start_i;
    if (start_i) begin : first_cycle
      // Called on the right of <=, compute would come out wrong under some versions of Verilator.
      logic [64:0] computed;
      computed = compute(sp_math_pkg::extend(a_i, size_i, signed_i),
                         sp_math_pkg::extend(b_i, size_i, signed_i));
      {carry_q, value_q} <= computed;
      gives_carry_q <= op_i == sp_pkg::OpAddCarry || op_i == sp_pkg::OpSubtractCarry;
      if_zero_q     <= relation_i[1];
      if_not_zero_q <= relation_i[2];
    end
  end

  always_ff @(posedge clk_i) begin
    if (started_q) begin
      result_o <= value_q;
      if (gives_carry_q) flag_o <= carry_q;
      else flag_o <= value_q[31:0] == '0 ? if_zero_q : if_not_zero_q;
    end
  end

endmodule
