// A 24 x 6 array in place of the stock 24 x 24. The product is whole after four starts in a row on
// the same factors.
module sp_significand_multiplier (
  input  logic        clk_i,
  input  logic        start_i,
  input  logic [23:0] a_i,
  input  logic [23:0] b_i,
  output logic [47:0] product_o
);

  logic [1:0]  digit_q;
  logic [23:0] carried;
  logic [29:0] sum;
  assign carried = digit_q == '0 ? '0 : product_o[47:24];
  assign sum     = 30'(a_i) * 30'(b_i[6*digit_q+:6]) + 30'(carried);

  always_ff @(posedge clk_i) begin
    digit_q <= start_i ? digit_q + 2'd1 : '0;
    if (start_i) product_o <= {sum, product_o[23:6]};
  end

endmodule
