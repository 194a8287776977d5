//! Random control flow around calls of a large function does the same in the quick form as in the usual one.

use fastrand::Rng;

use crate::quick::{call_sites, compare, shader};

/// Writes functions of `x` and `r` that give an `int`, each of which may call the earlier ones.
struct Writer {
    rng: Rng,
    functions: u32,
    names: u32,
}

impl Writer {
    fn value(&mut self) -> String {
        match self.rng.u32(..8) {
            0..3 => format!("heavy(r % 7 + {})", self.rng.u32(..4)),
            3..5 if self.functions > 0 => format!("f{}(x + 1, r)", self.rng.u32(..self.functions)),
            5 => format!("({} ? {} : x)", self.condition(), self.value()),
            _ => format!("(x + {})", self.rng.u32(..9)),
        }
    }

    fn condition(&mut self) -> String {
        match self.rng.u32(..6) {
            0 => format!("(x & 1) == 0 && ({} & 2) == 0", self.value()),
            _ => format!("((r + x) & 3) < {}", self.rng.u32(1..4)),
        }
    }

    fn block(&mut self, depth: u32, in_loop: bool) -> String {
        let statements: String = (0..self.rng.u32(1..4)).map(|_| self.statement(depth, in_loop) + "\n").collect();
        format!("{{\n{statements}}}")
    }

    fn statement(&mut self, depth: u32, in_loop: bool) -> String {
        self.names += 1;
        let name = format!("n{}", self.names);
        let kind = self.rng.u32(..if depth == 0 { 6 } else { 12 });
        let mut inner = |in_loop| self.block(depth - 1, in_loop);
        match kind {
            0 if in_loop => format!("if ({}) {};", self.condition(), ["break", "continue"][self.rng.usize(..2)]),
            1 => format!("if ({}) return {};", self.condition(), self.value()),
            2 => format!("int {name} = r; {}; r = (r + {name}) & 1023;", self.value()),
            0..6 => format!("r = (r + {}) & 1023;", self.value()),
            6 => format!("if (x % 3 != 1) {}", inner(in_loop)),
            7 => format!("if ((r & 1) == 0) {} else {}", inner(in_loop), inner(in_loop)),
            8 => format!("for (int {name} = 0; {name} < x % 3; {name}++) {}", inner(true)),
            9 => format!("int {name}; do {} while (++{name} < 2);", inner(true)),
            10 => format!("int {name}; while ({name}++ < heavy(x) % 3) {}", inner(true)),
            _ => format!("switch (x % 3) {{ case 0: r++; case 1: {} break; default: r--; }}", inner(in_loop)),
        }
    }

    fn program(&mut self) -> String {
        let mut text = String::new();
        for function in 0..3 {
            self.functions = function;
            text += &format!("int f{function}(int x, inout int r) {{ {} return r; }}\n", self.block(2, false));
        }
        text + "---\nr += f2(x, r); r += f1(x, r);"
    }
}

#[test]
fn the_quick_form_keeps_the_order_of_calls() {
    let mut merged = 0;
    for seed in 0..12 {
        let text = Writer { rng: Rng::with_seed(seed), functions: 0, names: 0 }.program();
        let (quick, _) = compare(&shader(&text));
        merged += u64::from(call_sites(&quick.wgsl, "heavy") < text.matches("heavy(").count());
    }
    assert!(merged > 0);
}
