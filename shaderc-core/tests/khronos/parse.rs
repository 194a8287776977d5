//! Reads the cases of one file.

use std::iter::Peekable;

use shaderc_core::Version;

use super::tokens::{Token, tokens};
use super::{Case, Expect, Sources, Variable};
use crate::harness::value::{Value, type_named};

const EXTENSIONS: [&str; 2] = ["GL_OES_shader_io_blocks", "GL_EXT_shader_io_blocks"];

/// WebGPU's default, for the only limit that cases ask about.
const STORAGE_BLOCKS_PER_STAGE: u32 = 8;

/// The cases in `text`, with names that begin with `prefix`.
pub(crate) fn parse(prefix: &str, text: &str) -> Result<Vec<Case>, String> {
    let mut parser = Parser(tokens(text)?.into_iter().peekable());
    let mut path = vec![prefix];
    let mut cases = Vec::new();
    while parser.0.peek().is_some() {
        match parser.word()? {
            "group" => {
                path.push(parser.word()?);
                parser.quoted()?;
            }
            "case" => {
                let name = format!("{}.{}", path.join("."), parser.word()?);
                cases.push(parser.case(&name).map_err(|cause| format!("{name}: {cause}"))?);
            }
            "end" if path.len() > 1 => _ = path.pop(),
            other => return Err(format!("{}: unexpected `{other}`", path.join("."))),
        }
    }
    if path.len() > 1 { Err(format!("{}: the group has no end", path.join("."))) } else { Ok(cases) }
}

struct Parser<'a>(Peekable<std::vec::IntoIter<Token<'a>>>);

impl<'a> Parser<'a> {
    fn case(&mut self, name: &str) -> Result<Case, String> {
        let mut case = Case {
            name: name.to_owned(),
            version: Version::Es(100),
            expect: Expect::Pass,
            applies: true,
            extensions: Vec::new(),
            inputs: Vec::new(),
            uniforms: Vec::new(),
            outputs: Vec::new(),
            sources: Sources::Both(String::new()),
        };
        let (mut both, mut vertex, mut fragment) = (None, None, None);
        loop {
            match self.word()? {
                "desc" => _ = self.quoted()?,
                "version" => case.version = self.version()?,
                "expect" => case.expect = self.expectation()?,
                "require" => case.applies &= self.requirement(&mut case.extensions)?,
                "values" => self.values(&mut case)?,
                "both" => both = Some(self.source()?),
                "vertex" => vertex = Some(self.source()?),
                "fragment" => fragment = Some(self.source()?),
                "end" => break,
                other => return Err(format!("unexpected `{other}`")),
            }
        }
        case.sources = match (both, vertex, fragment) {
            (Some(both), None, None) => Sources::Both(both),
            (None, Some(vertex), Some(fragment)) => Sources::Pair { vertex, fragment },
            _ => return Err("it needs either `both`, or `vertex` and `fragment`".into()),
        };
        Ok(case)
    }

    fn version(&mut self) -> Result<Version, String> {
        let number = self.number()?;
        Ok(if self.eat("es") { Version::Es(number) } else { Version::Desktop(number) })
    }

    fn expectation(&mut self) -> Result<Expect, String> {
        match self.word()? {
            "pass" => Ok(Expect::Pass),
            "build_successful" => Ok(Expect::Build),
            "compile_fail" | "link_fail" | "compile_or_link_fail" => Ok(Expect::Refusal),
            other => Err(format!("unknown expectation `{other}`")),
        }
    }

    /// Whether the requirement is met.
    fn requirement(&mut self, extensions: &mut Vec<String>) -> Result<bool, String> {
        match self.word()? {
            "full_glsl_es_100_support" => Ok(true),
            "only_glsl_es_100_support" | "exactly_one_draw_buffer" => Ok(false),
            "limit" => {
                let limit = self.quoted()?;
                self.require(">")?;
                let least: u32 = self.number()?;
                Ok(limit.ends_with("_SHADER_STORAGE_BLOCKS") && STORAGE_BLOCKS_PER_STAGE > least)
            }
            "extension" => {
                let choices = self.until("}")?;
                if self.eat("in") {
                    self.until("}")?;
                }
                let choice = EXTENSIONS.into_iter().find(|name| choices.contains(name));
                extensions.extend(choice.map(str::to_owned));
                Ok(choice.is_some())
            }
            other => Err(format!("unknown requirement `{other}`")),
        }
    }

    fn values(&mut self, case: &mut Case) -> Result<(), String> {
        self.require("{")?;
        loop {
            let list = match self.word()? {
                "input" => &mut case.inputs,
                "uniform" => &mut case.uniforms,
                "output" => &mut case.outputs,
                "}" => return Ok(()),
                other => return Err(format!("unexpected `{other}` among the values")),
            };
            list.push(self.variable()?);
        }
    }

    fn variable(&mut self) -> Result<Variable, String> {
        let ty = type_named(self.word()?)?;
        let name = self.word()?.to_owned();
        self.require("=")?;
        let text = self.until(";")?.concat();
        let values = text.trim_matches(['[', ']']).split('|').map(|value| Value::parse_as(ty, value));
        Ok(Variable { name, values: values.collect::<Result<_, _>>()? })
    }

    /// The words and strings before the next `end`, which is consumed too.
    fn until(&mut self, end: &str) -> Result<Vec<&'a str>, String> {
        let mut words = Vec::new();
        while !self.eat(end) {
            match self.0.next() {
                Some(Token::Word(word) | Token::Quoted(word)) => words.push(word),
                _ => return Err(format!("expected `{end}`")),
            }
        }
        Ok(words)
    }

    fn eat(&mut self, word: &str) -> bool {
        self.0.next_if(|token| *token == Token::Word(word)).is_some()
    }

    fn require(&mut self, word: &str) -> Result<(), String> {
        if self.eat(word) { Ok(()) } else { Err(format!("expected `{word}`")) }
    }

    fn number<T: std::str::FromStr>(&mut self) -> Result<T, String> {
        self.word()?.parse().map_err(|_| "expected a number".into())
    }

    fn word(&mut self) -> Result<&'a str, String> {
        if let Some(Token::Word(word)) = self.0.next() { Ok(word) } else { Err("expected a word".into()) }
    }

    fn quoted(&mut self) -> Result<&'a str, String> {
        if let Some(Token::Quoted(text)) = self.0.next() { Ok(text) } else { Err("expected a string".into()) }
    }

    fn source(&mut self) -> Result<String, String> {
        if let Some(Token::Source(text)) = self.0.next() { Ok(text) } else { Err("expected a source".into()) }
    }
}
