#include "harness/barrier_kernel.h"

#include <array>

namespace warpsim::test {

BarrierKernel::BarrierKernel(uint32_t kernel_seed) : seed(kernel_seed), random_(kernel_seed) {
  blocks = 1 + below(3);
  threads = below(2) == 0 ? 64 : 1 + below(kMostThreads);
  body = generate(below(3), {});
  Statement loop{.kind = Statement::Kind::kLoop, .id = ++statement_count, .constant = below(1000)};
  fill_loop(loop, {});
  body.push_back(std::move(loop));
  for (Statement& statement : generate(below(3), {})) body.push_back(std::move(statement));
}

BarrierKernel::Statement::Kind BarrierKernel::choose_kind(const Context& context) {
  using enum Statement::Kind;
  constexpr uint32_t kMostDepth = 4;
  constexpr std::array kChoices{kCompute,  kCompute,  kIf,    kIf,        kIf,
                                kLoop,     kLoop,     kBreak, kContinue,  kReturn,
                                kExchange, kExchange, kCount, kBroadcast, kExchangeInCall};
  while (true) {
    const Statement::Kind kind = kChoices[below(kChoices.size())];
    const bool together_in_loop = context.together && context.loop != 0;
    if ((kind == kIf || kind == kLoop) && context.depth == kMostDepth) continue;
    if (kind == kBreak && !together_in_loop && !context.may_break) continue;
    if (kind == kContinue && !together_in_loop && !context.may_continue) continue;
    if (kind >= kExchange && !context.together) continue;
    return kind;
  }
}

BarrierKernel::Statements BarrierKernel::generate(uint32_t count, const Context& context) {
  using enum Statement::Kind;
  Statements statements;
  while (statements.size() < count) {
    Statement s{choose_kind(context), ++statement_count, context.loop, below(kValues),
                below(kValues),       below(kValues),    below(1000)};
    s.condition = static_cast<Condition>(below(5));
    s.expectation = static_cast<Expectation>(below(3));
    if (s.kind == kIf) fill_if(s, context);
    if (s.kind == kLoop) fill_loop(s, context);
    if (s.kind == kReturn) s.condition = below(3) == 0 ? Condition::kRarely : Condition::kNever;
    if ((s.kind == kBreak || s.kind == kContinue) && context.together)
      s.condition = below(2) == 0 ? Condition::kSomeTrips : Condition::kNever;
    statements.push_back(std::move(s));
  }
  return statements;
}

void BarrierKernel::fill_if(Statement& statement, Context context) {
  ++context.depth;
  context.together = context.together && statement.condition >= Condition::kSomeTrips;
  statement.first = generate(1 + below(2), context);
  statement.second = generate(below(2), context);
}

void BarrierKernel::fill_loop(Statement& statement, Context context) {
  statement.trips = static_cast<Trips>(below(context.depth == 0 ? 2 : 3));
  statement.form = static_cast<LoopForm>(below(5));
  const bool together = context.together && statement.trips != Trips::kByThread;
  context = {context.depth + 1, statement.id, together, !together, !together};
  statement.first = generate(context.depth == 1 ? 3 + below(3) : 1 + below(3), context);
  if (!together) return;
  // After the last barrier, threads may start the next trip by different ways.
  context.together = false;
  context.may_continue = true;
  for (Statement& last : generate(below(3), context)) statement.first.push_back(std::move(last));
}

}  // namespace warpsim::test
