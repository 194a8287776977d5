//! Any block lies in memory as std140 or std430 says, by a computation that shares nothing with the compiler's.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use shaderc_core::Program;
use shaderc_core::reflect::{Scalar, ValueType};

use super::for_all;
use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Gpu, Inputs};
use crate::harness::value::{all_types, components_of};

#[derive(Clone, Debug)]
enum Type {
    Basic(ValueType),
    Array(Box<Type>, u32),
    Struct(Vec<Type>),
}

fn types() -> impl Strategy<Value = Type> {
    select(all_types().collect::<Vec<_>>()).prop_map(Type::Basic).prop_recursive(3, 6, 2, |inner| {
        let array = (inner.clone(), 1..=3u32).prop_map(|(element, count)| Type::Array(Box::new(element), count));
        prop_oneof![array, vec(inner, 1..=3).prop_map(Type::Struct)]
    })
}

/// A scalar, vector or matrix somewhere in a block.
struct Leaf {
    /// The GLSL that reaches it.
    path: String,
    ty: ValueType,
    offset: u32,
}

#[derive(Clone, Copy, Debug)]
struct Packing {
    std140: bool,
    row_major: bool,
}

impl Packing {
    fn aggregate_alignment(self, of_parts: u32) -> u32 {
        if self.std140 { of_parts.max(16) } else { of_parts }
    }

    /// How many vectors a matrix is stored as, and the bytes from one to the next.
    fn vectors(self, ty: ValueType) -> (u32, u32) {
        let (count, length) = if self.row_major { (ty.rows, ty.columns) } else { (ty.columns, ty.rows) };
        (count.into(), self.aggregate_alignment(4 * u32::from(length).next_power_of_two()))
    }

    fn alignment(self, ty: &Type) -> u32 {
        match ty {
            Type::Basic(ty) if ty.columns == 1 => 4 * u32::from(ty.rows).next_power_of_two(),
            Type::Basic(matrix) => self.vectors(*matrix).1,
            Type::Array(element, _) => self.aggregate_alignment(self.alignment(element)),
            Type::Struct(members) => {
                self.aggregate_alignment(members.iter().fold(0, |most, it| most.max(self.alignment(it))))
            }
        }
    }

    /// Places a `ty` at or after `start`, adds its leaves, and returns where it ends.
    fn place(self, ty: &Type, path: String, start: u32, leaves: &mut Vec<Leaf>) -> u32 {
        let alignment = self.alignment(ty);
        let offset = start.next_multiple_of(alignment);
        match ty {
            &Type::Basic(ty) => {
                leaves.push(Leaf { path, ty, offset });
                let (count, stride) = self.vectors(ty);
                offset + if ty.columns == 1 { 4 * u32::from(ty.rows) } else { count * stride }
            }
            Type::Array(element, count) => (0..*count).fold(offset, |at, index| {
                self.place(element, format!("{path}[{index}]"), at, leaves).next_multiple_of(alignment)
            }),
            Type::Struct(members) => {
                let place = |at, (index, member)| self.place(member, format!("{path}.m{index}"), at, leaves);
                members.iter().enumerate().fold(offset, place).next_multiple_of(alignment)
            }
        }
    }

    /// The index of the word of each component, column by column.
    fn words(self, leaf: &Leaf) -> Vec<usize> {
        let stride = self.vectors(leaf.ty).1 as usize / 4;
        let by_rows = self.row_major && leaf.ty.columns > 1;
        let (start, rows) = (leaf.offset as usize / 4, usize::from(leaf.ty.rows));
        let word = |(column, row)| start + if by_rows { row * stride + column } else { column * stride + row };
        (0..leaf.ty.components()).map(|index| word((index / rows, index % rows))).collect()
    }
}

/// The name of `ty`, after adding the structs that it needs to `structs`.
fn spell(ty: &Type, structs: &mut Vec<String>) -> String {
    match ty {
        Type::Basic(ty) => ty.to_string(),
        Type::Array(element, count) => {
            let element = spell(element, structs);
            let (base, inner_sizes) = element.split_at(element.find('[').unwrap_or(element.len()));
            format!("{base}[{count}]{inner_sizes}")
        }
        Type::Struct(members) => {
            let members = declare(members, structs);
            let name = format!("S{}", structs.len());
            structs.push(format!("struct {name} {{ {members}}};\n"));
            name
        }
    }
}

fn declare(members: &[Type], structs: &mut Vec<String>) -> String {
    members.iter().enumerate().map(|(index, member)| format!("{} m{index}; ", spell(member, structs))).collect()
}

/// A block named `Block`, with the instance name `block`.
struct Block {
    storage: &'static str,
    packing: Packing,
    members: Vec<Type>,
    leaves: Vec<Leaf>,
    size: u32,
}

impl Block {
    fn new(storage: &'static str, packing: Packing, members: Vec<Type>) -> Self {
        let mut leaves = Vec::new();
        let size = packing.place(&Type::Struct(members.clone()), String::new(), 0, &mut leaves);
        Self { storage, packing, members, leaves, size }
    }

    /// A shader that lists every component in `values`, straight from the block or from copies of its members. It
    /// also copies the members to `Twin`, a block of the same layout.
    fn shader(&self, through_copies: bool) -> String {
        let mut structs = Vec::new();
        let members = declare(&self.members, &mut structs);
        let standard = if self.packing.std140 { "std140" } else { "std430" };
        let order = if self.packing.row_major { "row_major" } else { "column_major" };
        let mut text = format!("{}struct Copy {{ {members}}};\n", structs.concat());
        text += &format!("layout({standard}, {order}) {} Block {{ {members}}} block;\n", self.storage);
        text += &format!("layout({standard}, {order}) buffer Twin {{ {members}}} twin;\n");
        text += "buffer Listing { float values[]; };\nvoid main() {\nCopy copy;\n";
        text.extend((0..self.members.len()).map(|it| format!("twin.m{it} = copy.m{it} = block.m{it};\n")));
        let origin = if through_copies { "copy" } else { "block" };
        let components = self.leaves.iter().flat_map(|leaf| components_of(&format!("{origin}{}", leaf.path), leaf.ty));
        text.extend(components.enumerate().map(|(index, it)| format!("values[{index}] = float({it});\n")));
        text + "}\n"
    }

    fn check_reflection(&self, program: &Program) -> Result<(), String> {
        let variables = program.reflection.uniforms.iter().chain(&program.reflection.buffer_variables);
        let listed: Vec<_> = variables.filter(|variable| variable.block == "Block").collect();
        if listed.len() < self.members.len() {
            return Err("reflection leaves members out".into());
        }
        // Reading a block whose words are their own indices shows every offset and stride at once.
        for variable in listed {
            let index = |word: u32| if variable.ty.scalar == Scalar::Float { (word as f32).to_bits() } else { word };
            let bytes: Vec<_> = (0..self.size / 4).flat_map(|word| index(word).to_le_bytes()).collect();
            let mut as_numbers = variable.clone();
            as_numbers.ty.scalar = variable.ty.scalar.max(Scalar::Int);
            let first = self.leaves.iter().skip_while(|leaf| format!("Block{}", leaf.path) != variable.name);
            let words = first.take(variable.array_size as usize).flat_map(|leaf| self.packing.words(leaf));
            let (expected, actual): (Vec<_>, _) = (words.map(|word| word as f64).collect(), as_numbers.read(&bytes));
            if expected != actual {
                return Err(format!("`{}` is in the words {actual:?}, not {expected:?}", variable.name));
            }
        }
        Ok(())
    }

    fn check_values(&self, program: &Program) -> Result<(), String> {
        let places: Vec<_> = self
            .leaves
            .iter()
            .flat_map(|it| self.packing.words(it).into_iter().map(|word| (word, it.ty.scalar)))
            .collect();
        let mut words = vec![0; self.size as usize / 4];
        let mut values = Vec::new();
        for (number, &(word, scalar)) in (1u32..).zip(&places) {
            let value = if scalar == Scalar::Bool { number % 2 } else { number };
            words[word] = if scalar == Scalar::Float { (value as f32).to_bits() } else { value };
            values.push(f64::from(value));
        }
        let inputs = Inputs::default().words("Block", words.clone()).words("Listing", vec![0; values.len()]);
        let outcome = Gpu::shared().dispatch(program, [1; 3], &inputs)?;
        if outcome.variables["values[0]"] != values {
            return Err(format!("it read {:?}, not {values:?}", outcome.variables["values[0]"]));
        }
        let misplaced = places.iter().find(|&&(word, _)| outcome.words["Twin"][word] != words[word]);
        misplaced.map_or(Ok(()), |(word, _)| Err(format!("word {word} of the twin differs")))
    }
}

#[test]
fn a_shader_reads_and_writes_a_block_where_the_host_does() {
    let kinds = select(vec![("uniform", true), ("buffer", true), ("buffer", false)]);
    let blocks = (kinds, any::<bool>(), any::<bool>(), vec(types(), 1..=4));
    for_all(48, blocks, |((storage, std140), row_major, through_copies, members)| {
        let block = Block::new(storage, Packing { std140, row_major }, members);
        let glsl = Glsl::compute(&block.shader(through_copies));
        let compiled = glsl.compile();
        let check = |program| block.check_reflection(program).and_then(|()| block.check_values(program));
        compiled.validated().and_then(check).map_err(|cause| format!("{compiled}\n{cause}"))
    });
}
