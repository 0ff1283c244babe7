// Loose round robin over a scheduler's warps. A warp that is passed over while it lacks only its
// unit is owed a turn, and such debts are paid first. The choice is ready in the cycle of slot_i.
module round_robin #(
    parameter int unsigned Warps = 64
) (
    input  logic                     clk_i,
    input  logic                     rst_ni,
    input  logic                     slot_i,
    // With this low no debts are kept, which shows what they are for.
    input  logic                     keeps_debts_i,
    input  logic [        Warps-1:0] ready_i,
    input  logic [        Warps-1:0] held_up_i,
    output logic [$clog2(Warps)-1:0] warp_o,
    output logic [        Warps-1:0] owed_o
);
  typedef logic [$clog2(Warps)-1:0] warp_t;

  function automatic warp_t first_after(warp_t last, logic [Warps-1:0] warps);
    first_after = last;
    for (int unsigned step = Warps - 1; step >= 1; step--) begin
      if (warps[last+warp_t'(step)]) first_after = last + warp_t'(step);
    end
  endfunction

  warp_t last_q, last_repaid_q;
  logic [Warps-1:0] owed_q, passed;
  logic repays;

  assign repays = |(ready_i & owed_q);
  assign warp_o = repays ? first_after(last_repaid_q, ready_i & owed_q) : first_after(last_q, ready_i);
  assign owed_o = owed_q;

  always_comb begin
    for (int unsigned warp = 0; warp < Warps; warp++) begin
      passed[warp] = warp_t'(warp_t'(warp) - last_q - 1'b1) < warp_t'(warp_o - last_q - 1'b1);
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      last_q        <= '1;
      last_repaid_q <= '1;
      owed_q        <= '0;
    end else if (slot_i && repays) begin
      last_repaid_q  <= warp_o;
      owed_q[warp_o] <= 1'b0;
    end else if (slot_i) begin
      last_q <= warp_o;
      if (keeps_debts_i) owed_q <= owed_q | (held_up_i & passed);
    end
  end
endmodule
