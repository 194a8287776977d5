//! Cuts long chains of `else if`, which `?:` also becomes, into pieces that follow one another.
//!
//! Chromium's WGSL compiler counts each link of a chain as a level of nesting, of which it allows 127. So the last
//! `else` of each piece only sets a flag, and the next piece runs if that is set.

use super::Pass;
use crate::ir::{Block, Stmt, StmtKind, TypeId};

/// The links in one piece. A link whose condition needs statements of its own takes two levels.
const MAX_LINKS: usize = 24;

pub(super) fn run(pass: &mut Pass) {
    pass.each_body(|pass, _, body| cut_chains(pass, body));
}

fn cut_chains(pass: &mut Pass, block: &mut Block) {
    for stmt in block.iter_mut().filter(|stmt| stmt.has_blocks()) {
        if is_too_long(stmt) {
            let chain = std::mem::replace(&mut stmt.kind, StmtKind::Break).at(stmt.span);
            stmt.kind = StmtKind::Block(cut(pass, chain));
        }
        stmt.blocks_mut().into_iter().for_each(|inner| cut_chains(pass, inner));
    }
}

fn is_too_long(stmt: &Stmt) -> bool {
    std::iter::successors(Some(stmt), |link| next_link(link)).nth(MAX_LINKS).is_some()
}

/// The `if` that ends the `else` of `link`.
fn next_link(link: &Stmt) -> Option<&Stmt> {
    let StmtKind::If(_, _, reject) = &link.kind else { return None };
    reject.last().filter(|last| matches!(last.kind, StmtKind::If(..)))
}

fn cut(pass: &mut Pass, chain: Stmt) -> Block {
    let span = chain.span;
    let flag = pass.new_variable("unmatched", TypeId::BOOL, span);
    let (unmatched, [no, yes]) = (pass.module.local(flag), [0, 1].map(|it| pass.module.number(TypeId::BOOL, it)));
    let mut declarations = vec![StmtKind::Declare(flag, Some(yes)).at(span)];

    let (mut pieces, mut rest) = (Block::new(), vec![chain]);
    while !rest.is_empty() {
        let mut piece = std::mem::take(&mut rest);
        if piece.last().is_some_and(is_too_long) {
            let mut reject = &mut piece;
            for _ in 0..MAX_LINKS {
                // Later pieces may read what this link declares.
                let link = std::mem::take(reject).into_iter();
                *reject = link.filter_map(|stmt| pass.hoist_declaration(stmt, &mut declarations)).collect();
                reject = last_else(reject);
            }
            rest = std::mem::replace(reject, vec![StmtKind::Store(unmatched, yes).at(span)]);
        }
        piece.insert(0, StmtKind::Store(unmatched, no).at(span));
        pieces.push(StmtKind::If(unmatched, piece, Block::new()).at(span));
    }
    declarations.extend(pieces);
    declarations
}

/// The `else` of the `if` that ends `block`, or `block` itself if it ends otherwise.
fn last_else(block: &mut Block) -> &mut Block {
    match block.as_slice() {
        [.., Stmt { kind: StmtKind::If(..), .. }] => {
            let last = block.len() - 1;
            block[last].blocks_mut().swap_remove(1)
        }
        _ => block,
    }
}
