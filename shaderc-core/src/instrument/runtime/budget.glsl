#ifdef REPORTS
layout(std430) buffer gl_Loops { uint exhausted; } loops;
#endif

int loop_budget;
int loop_blame_at;
int loop_blamed;

void loops_begin(int budget) {
    loop_budget = budget;
    loop_blame_at = budget / 2;
#ifdef REPORTS
    if (loops.exhausted != 0u) {
        loop_budget = 0;
        loop_blamed = 0x7fffffff;
    }
#endif
}

int loop_enter() {
    return loop_budget;
}

// This runs in every iteration, so it has no branch.
bool loop_runs_out(int weight) {
    loop_budget -= weight;
    return loop_budget < 0;
}

// Loops give up from the inside out. The innermost that has had half of the budget takes the blame, or else the
// one that has had the most.
void loop_leave(uint loop, int entered_with) {
    if (loop_budget < 0) {
#ifdef REPORTS
        int spent = entered_with - loop_budget;
        if (loop_blamed <= loop_blame_at && spent > loop_blamed) {
            loop_blamed = spent;
            atomicExchange(loops.exhausted, loop);
        }
#endif
        loop_budget = -1;
    }
}
