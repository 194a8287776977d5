//! Declarations: qualifiers, types, variables, functions and blocks.

use super::Parser;
use super::ast::{
    BaseType, Block, Declaration, Declarator, Dimension, Function, Name, Parameter, Qualifier, Type, Variables,
};
use crate::diagnostic::Outcome;
use crate::preprocess::Kind;
use crate::symbol::sym;

impl Parser<'_> {
    pub(super) fn starts_declaration(&self) -> bool {
        let skips_first_name = self.peek().symbol.is_core_type() && self.ahead(1).kind == Kind::Comma;
        self.peek().symbol == sym::STRUCT || skips_first_name || self.is_qualifier(0) || self.is_type_and_name(0)
    }

    fn is_type_and_name(&self, mut distance: usize) -> bool {
        if !self.is_name(distance) {
            return false;
        }
        distance += 1;
        while self.ahead(distance).kind == Kind::OpenBracket {
            distance = self.past_brackets(distance);
        }
        self.is_name(distance)
    }

    /// A word that may also be a name is a qualifier only where what follows leaves it nothing else to be.
    fn is_qualifier(&self, distance: usize) -> bool {
        let next = self.ahead(distance + 1);
        match self.ahead(distance).symbol {
            sym::CONST | sym::UNIFORM | sym::IN | sym::OUT | sym::INOUT => true,
            sym::ATTRIBUTE | sym::VARYING | sym::LOWP | sym::MEDIUMP | sym::HIGHP | sym::INVARIANT | sym::PRECISE => {
                next.kind == Kind::Word
            }
            sym::LAYOUT => {
                next.kind == Kind::OpenParen && self.ahead(self.past_brackets(distance + 1)).kind == Kind::Word
            }
            sym::BUFFER
            | sym::SHARED
            | sym::FLAT
            | sym::SMOOTH
            | sym::NOPERSPECTIVE
            | sym::CENTROID
            | sym::SAMPLE
            | sym::PATCH
            | sym::COHERENT
            | sym::VOLATILE
            | sym::RESTRICT
            | sym::READONLY
            | sym::WRITEONLY
            | sym::SUBROUTINE => {
                let after = self.ahead(distance + 2).kind;
                next.symbol.is_keyword()
                    || next.symbol == sym::LAYOUT
                    || next.kind == Kind::Word && matches!(after, Kind::Word | Kind::OpenBrace)
                    || self.is_type_and_name(distance + 1)
            }
            _ => false,
        }
    }

    pub(super) fn qualifiers(&mut self) -> Outcome<Vec<Qualifier>> {
        let mut qualifiers: Vec<Qualifier> = Vec::new();
        loop {
            let sets_defaults = self.peek().symbol == sym::BUFFER && self.ahead(1).kind == Kind::Semicolon;
            if !(self.is_qualifier(0) || sets_defaults && !qualifiers.is_empty()) {
                return Ok(qualifiers);
            }
            let mut qualifier = Qualifier { word: self.word(), layout: Vec::new() };
            if qualifier.word.symbol == sym::LAYOUT {
                while self.advance().kind != Kind::CloseParen {
                    let name = self.name("a layout qualifier")?;
                    let value = if self.eat(Kind::Assign(None)) { Some(self.assignment()?) } else { None };
                    qualifier.layout.push((name, value));
                    if !self.is(Kind::Comma) && !self.is(Kind::CloseParen) {
                        return self.expected("`,` or `)`");
                    }
                }
            }
            qualifiers.push(qualifier);
        }
    }

    pub(super) fn declaration(&mut self, at_top: bool) -> Outcome<Declaration> {
        if self.peek().symbol == sym::PRECISION && self.is_qualifier(1) {
            self.advance();
            let qualifiers = self.qualifiers()?;
            let ty = self.ty(qualifiers)?;
            return self.semicolon().map(|()| Declaration::Precision(ty));
        }
        let qualifiers = self.qualifiers()?;
        if !qualifiers.is_empty() {
            let only_marks = qualifiers.iter().all(|it| matches!(it.word.symbol, sym::INVARIANT | sym::PRECISE));
            match self.ahead(1).kind {
                _ if self.eat(Kind::Semicolon) => return Ok(Declaration::Qualifiers(qualifiers, Vec::new())),
                Kind::OpenBrace if self.is_name(0) => return self.interface_block(qualifiers).map(Declaration::Block),
                Kind::Semicolon | Kind::Comma if only_marks => {
                    let names = self.comma_separated(|parser| parser.name("a variable"))?;
                    return self.semicolon().map(|()| Declaration::Qualifiers(qualifiers, names));
                }
                _ => {}
            }
        } else if at_top {
            self.refuse_statement()?;
        }
        let ty = self.ty(qualifiers)?;
        if self.is_name(0) && self.ahead(1).kind == Kind::OpenParen {
            return self.function(ty, at_top).map(Declaration::Function);
        }
        self.variables(ty).map(Declaration::Variables)
    }

    /// Checks that what stands outside of functions is not the rest of one.
    fn refuse_statement(&mut self) -> Outcome<()> {
        let (first, second) = (self.peek(), self.ahead(1).kind);
        let continues = matches!(second, Kind::Dot | Kind::Assign(_) | Kind::Step(_));
        if first.symbol.is_keyword() && first.symbol != sym::STRUCT || self.is_name(0) && continues {
            // After a function, all up to the next one is most likely the rest of it.
            self.lost = self.at > 0 && self.tokens[self.at - 1].kind == Kind::CloseBrace;
            let report = self.context.reports.error(first.span, "a statement cannot stand outside of a function");
            return if self.lost { report.hint("is there a `}` too many above?") } else { report }.fail();
        }
        if first.kind == Kind::Word { Ok(()) } else { self.expected("a declaration") }
    }

    pub(super) fn ty(&mut self, qualifiers: Vec<Qualifier>) -> Outcome<Type> {
        let start = self.peek().span;
        let base = if self.eat_word(sym::STRUCT) {
            let name = if self.is(Kind::OpenBrace) { None } else { Some(self.name("the struct's name")?) };
            BaseType::Struct { name, members: self.nested(Self::members)? }
        } else {
            BaseType::Named(self.name("a type")?)
        };
        let dimensions = self.dimensions()?;
        Ok(Type { qualifiers, base, dimensions, span: self.since(start) })
    }

    fn dimensions(&mut self) -> Outcome<Vec<Dimension>> {
        let mut dimensions = Vec::new();
        while self.is(Kind::OpenBracket) {
            let start = self.peek().span;
            dimensions.push(Dimension { size: self.bracketed()?, span: self.since(start) });
        }
        Ok(dimensions)
    }

    fn members(&mut self) -> Outcome<Vec<Variables>> {
        self.expect(Kind::OpenBrace)?;
        let mut members = Vec::new();
        while members.is_empty() || !self.eat(Kind::CloseBrace) {
            let qualifiers = self.qualifiers()?;
            let ty = self.ty(qualifiers)?;
            members.push(Variables { ty, declarators: self.comma_separated(Self::declarator)? });
            self.semicolon()?;
            while self.eat(Kind::Semicolon) {}
        }
        Ok(members)
    }

    fn variables(&mut self, ty: Type) -> Outcome<Variables> {
        // A struct whose `;` was forgotten must not take the next declaration's type for a variable.
        let stands_alone = matches!(ty.base, BaseType::Struct { .. }) && self.starts_declaration();
        let mut declarators = Vec::new();
        if !stands_alone && !self.is(Kind::Semicolon) {
            // The grammar allows `float, a;`.
            self.eat(Kind::Comma);
            declarators = self.comma_separated(Self::declarator)?;
        }
        self.semicolon()?;
        Ok(Variables { ty, declarators })
    }

    pub(super) fn declarator(&mut self) -> Outcome<Declarator> {
        let (name, dimensions) = (self.name("a name")?, self.dimensions()?);
        let initializer = if self.eat(Kind::Assign(None)) { Some(self.initializer()?) } else { None };
        Ok(Declarator { name, dimensions, initializer, span: self.since(name.span) })
    }

    fn interface_block(&mut self, qualifiers: Vec<Qualifier>) -> Outcome<Block> {
        let (name, members) = (self.word(), self.members()?);
        let instance =
            if self.is(Kind::Semicolon) || self.starts_declaration() { None } else { Some(self.declarator()?) };
        self.semicolon()?;
        Ok(Block { qualifiers, name, members, instance })
    }

    fn function(&mut self, result: Type, at_top: bool) -> Outcome<Function> {
        let name = self.word();
        self.expect(Kind::OpenParen)?;
        if self.ahead(1).kind == Kind::CloseParen {
            self.eat_word(sym::VOID);
        }
        let parameters = if self.is(Kind::CloseParen) { Vec::new() } else { self.comma_separated(Self::parameter)? };
        self.expect(Kind::CloseParen)?;
        let body = if self.is(Kind::OpenBrace) {
            Some(self.body(name, at_top)?)
        } else if self.eat(Kind::Semicolon) {
            None
        } else {
            return self.expected("`{` or `;`");
        };
        Ok(Function { result, name, parameters, body, end: self.previous() })
    }

    fn body(&mut self, name: Name, at_top: bool) -> Outcome<Vec<super::ast::Statement>> {
        if !at_top {
            self.lost = true;
            let report = self.context.reports.error(name.span, "a function cannot be defined inside another");
            return report.hint("is a `}` missing above?").fail();
        }
        self.block()
    }

    fn parameter(&mut self) -> Outcome<Parameter> {
        let qualifiers = self.qualifiers()?;
        let ty = self.ty(qualifiers)?;
        let name = if self.is(Kind::Word) { Some(self.name("a parameter's name")?) } else { None };
        Ok(Parameter { ty, name, dimensions: self.dimensions()? })
    }

    fn comma_separated<T>(&mut self, parse: impl Fn(&mut Self) -> Outcome<T>) -> Outcome<Vec<T>> {
        let mut items = vec![parse(self)?];
        while self.eat(Kind::Comma) {
            items.push(parse(self)?);
        }
        Ok(items)
    }
}
