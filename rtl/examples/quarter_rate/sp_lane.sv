// A lane that has only an FMA, whose multiplier is a quarter of the stock one. A product takes it
// four cycles, so it is ready in every fourth. All other operations are left to C++.
module sp_lane (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             valid_i,
  output logic             ready_o,
  output logic             supported_o,
  input  logic [7:0]       tag_i,
  input  logic             enable_i,
  input  sp_pkg::control_t control_i,
  input  logic [63:0]      a_i,
  input  logic [63:0]      b_i,
  input  logic [63:0]      c_i,
  output logic             valid_o,
  output logic [7:0]       tag_o,
  output logic [63:0]      result_o,
  output logic             flag_o
);

  assign supported_o = control_i.op == sp_pkg::OpFloatMultiply ||
                       control_i.op == sp_pkg::OpFloatFused ||
                       control_i.op == sp_pkg::OpFloatTruncated;

  // A masked lane counts too, since all of a group must be ready together.
  logic [1:0] step_q;
  assign ready_o = step_q == 2'd3;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) step_q <= '0;
    else if (valid_i) step_q <= step_q + 2'd1;
  end

  // A beat stays on the pins until it is taken, so the FMA starts on it four times. Only the last
  // start has the whole product, and only that one is tagged.
  logic [31:0] result;

  sp_fma u_fma (
    .clk_i,
    .start_i         (valid_i && enable_i),
    .op_i            (control_i.op),
    .signed_i        (control_i.is_signed),
    .rounding_i      (control_i.rounding),
    .flush_i         (control_i.flush),
    .saturate_i      (control_i.saturate),
    .negate_product_i(control_i.negate_product),
    .negate_addend_i (control_i.negate_addend),
    .a_i             (a_i[31:0]),
    .b_i             (b_i[31:0]),
    .c_i             (c_i[31:0]),
    .result_o        (result)
  );

  sp_delay #(.Width(8), .Stages(4)) u_tags (
    .clk_i,
    .rst_ni,
    .valid_i(valid_i && ready_o),
    .data_i (tag_i),
    .valid_o,
    .data_o (tag_o)
  );

  assign result_o = 64'(result);
  assign flag_o   = 1'b0;

  logic unused_inputs;
  assign unused_inputs = ^{control_i.size, control_i.relation, a_i[63:32], b_i[63:32], c_i[63:32]};

`ifndef SYNTHESIS
  a_beat_is_held: assert property (@(posedge clk_i)
      step_q != '0 |-> valid_i && $stable({tag_i, enable_i, control_i, a_i, b_i, c_i}));
`endif

endmodule
