//! A function of the IR as text, at any point of lowering, for whoever works on the compiler.

use super::{Block, ExprId, ExprKind, FunctionId, LocalId, Module, Stmt, StmtKind};
use crate::symbol::Symbols;

/// A statement to a line, each expression as `(operation operands...)`, each local with its number.
pub(crate) fn dump(module: &Module, symbols: &Symbols, function: FunctionId) -> String {
    let (function, mut dump) = (&module.functions[function], Dump { module, symbols, lines: Vec::new() });
    let parameters: Vec<_> = function.parameters.iter().map(|&parameter| dump.declaration(parameter)).collect();
    let result = module.types.name(function.result, symbols);
    dump.lines.push(format!("{result} {}({})", &symbols[function.name], parameters.join(", ")));
    dump.block(&function.body, 1);
    dump.lines.join("\n")
}

struct Dump<'a> {
    module: &'a Module,
    symbols: &'a Symbols,
    lines: Vec<String>,
}

impl Dump<'_> {
    fn local(&self, id: LocalId) -> String {
        format!("{}{id:?}", &self.symbols[self.module.locals[id].name])
    }

    fn declaration(&self, id: LocalId) -> String {
        format!("{} {}", self.module.types.name(self.module.locals[id].ty, self.symbols), self.local(id))
    }

    fn block(&mut self, block: &Block, depth: usize) {
        let indent = "  ".repeat(depth);
        for stmt in block {
            let (head, titles) = self.head(stmt);
            let words: Vec<_> = [head].into_iter().chain(stmt.exprs().into_iter().map(|it| self.expr(it))).collect();
            self.lines.push(format!("{indent}{}", words.join(" ")));
            for (title, inner) in titles.into_iter().zip(stmt.blocks()).filter(|(_, inner)| !inner.is_empty()) {
                self.lines.push(format!("{indent}{title}:"));
                self.block(inner, depth + 1);
            }
        }
    }

    /// What the statement is, and what each of its blocks is.
    fn head(&self, stmt: &Stmt) -> (String, Vec<String>) {
        let (word, titles): (_, &[&str]) = match &stmt.kind {
            StmtKind::Declare(local, _) => return (self.declaration(*local), Vec::new()),
            StmtKind::Switch(_, cases) => {
                return ("switch".into(), cases.iter().map(|it| format!("{:?}", it.labels)).collect());
            }
            StmtKind::Evaluate(_) => ("evaluate", &[]),
            StmtKind::Store(..) => ("store", &[]),
            StmtKind::Block(_) => ("block", &["body"]),
            StmtKind::If(..) => ("if", &["then", "else"]),
            StmtKind::Loop(_) => ("loop", &["init", "body", "step"]),
            StmtKind::Break => ("break", &[]),
            StmtKind::Continue => ("continue", &[]),
            StmtKind::Discard => ("discard", &[]),
            StmtKind::Return(_) => ("return", &[]),
        };
        (word.into(), titles.iter().map(|&title| title.into()).collect())
    }

    fn expr(&self, id: ExprId) -> String {
        let (module, kind) = (self.module, self.module.kind(id));
        let ty = || module.types.name(module.ty(id), self.symbols);
        let operation = match kind {
            ExprKind::Constant(constant) => return format!("{}{:x?}", ty(), module.words(constant, module.ty(id))),
            ExprKind::Local(local) => return self.local(local),
            ExprKind::Global(global) => return self.symbols[module.globals[global].variable.name].into(),
            ExprKind::Member(_, index) => format!(".{index}"),
            ExprKind::Index(..) => "[]".into(),
            ExprKind::Swizzle(_, swizzle) => format!(".{:?}", swizzle.components()),
            ExprKind::Construct(_) => ty(),
            ExprKind::Unary(op, _) => op.text().into(),
            ExprKind::Binary(op, ..) => op.text().into(),
            ExprKind::Call(function, _) => self.symbols[module.functions[function].name].into(),
            ExprKind::Builtin(builtin, _) => builtin.name().into(),
            ExprKind::Conditional(..) => "?:".into(),
            ExprKind::Comma(..) => ",".into(),
            ExprKind::Assign(op, ..) => format!("{}=", op.map_or("", |op| op.text())),
            ExprKind::PostStep(op, _) => op.text().repeat(2),
            ExprKind::Length(_) => "length".into(),
            ExprKind::Native(name, _) => format!("wgsl:{}", &self.symbols[name]),
            ExprKind::AddressOf(_) => "&".into(),
        };
        let operands: String = module.operands(kind).into_iter().map(|it| format!(" {}", self.expr(it))).collect();
        format!("({operation}{operands})")
    }
}
