// A 32-bit adder that is ready, and answers, when a shift register says so. It leaves all else to
// C++. A b_i of 'hbad0_000N has it misbehave in way N.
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

  logic [3:0] way;
  logic       adds, takes;
  assign way  = valid_i && enable_i && b_i[31:4] == 28'hbad0_000 ? b_i[3:0] : '0;
  assign adds = control_i.op == sp_pkg::OpAdd && control_i.size == sp_pkg::Size32 &&
                !control_i.saturate && control_i.relation == '0;

  logic [15:0] mood_q;
  logic [39:0] queue[8];
  logic [2:0]  head_q, tail_q;

  assign supported_o = (adds || control_i.op == sp_pkg::OpNone) && way != 1;
  assign ready_o     = mood_q[0] && tail_q + 3'd1 != head_q && way != 2;
  assign takes       = valid_i && ready_o;
  assign valid_o     = head_q != tail_q && (mood_q[5] || mood_q[9]);
  assign tag_o       = queue[head_q][39:32];
  assign result_o    = 64'(queue[head_q][31:0]);
  assign flag_o      = 1'b0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      mood_q <= 16'hace1;
      head_q <= '0;
      tail_q <= '0;
    end else begin
      mood_q <= {mood_q[14:0], mood_q[15] ^ mood_q[13] ^ mood_q[12] ^ mood_q[10]};
      if (valid_o) head_q <= head_q + 3'd1;
      if (takes) tail_q <= tail_q + 3'd1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (takes) queue[tail_q] <= {tag_i, a_i[31:0] + b_i[31:0]};
    if (takes && way == 3) $fatal(1, "gave up at %0t", $time);
    if (takes && way == 4) $finish;
    if (takes && way == 5) $display("%m took tag %0d at %0t", tag_i, $time);
  end

  // The first is false until the first reset.
  a_has_a_mood: assert property (@(posedge clk_i) mood_q != '0);
  a_is_content: assert property (@(posedge clk_i) !(takes && way == 6));
  a_beat_is_held: assert property (@(posedge clk_i) disable iff (!rst_ni)
      valid_i && !ready_o |=> valid_i && $stable({tag_i, enable_i, control_i, a_i, b_i, c_i}));

  /* verilator lint_off UNOPTFLAT */
  logic restless;
  assign restless = way == 7 && !restless;
  always_ff @(posedge restless) $display("restless");

endmodule
