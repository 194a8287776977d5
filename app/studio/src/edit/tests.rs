use std::fs;
use std::path::{Path, PathBuf};

use shadepad_sketch::files::Texts;
use shadepad_sketch::request::Request;
use tempfile::TempDir;

use super::Keystroke::*;
use super::*;

/// Each `|` is a caret, and each `^` the other end of a selection. The last caret is the main one.
fn buffer(marked: &str) -> Buffer {
    let places = |mark, other| {
        let found = marked.replace(other, "").chars().enumerate().filter(|(_, it)| *it == mark).collect::<Vec<_>>();
        Vec::from_iter(found.iter().enumerate().map(|(earlier, (at, _))| at - earlier))
    };
    let mut buffer = Buffer::new(&marked.replace(['|', '^'], ""), Language::Glsl);
    let (carets, anchors) = (places('|', '^'), places('^', '|'));
    let selection = |(index, &caret): (usize, _)| Selection { anchor: *anchors.get(index).unwrap_or(&caret), caret };
    let all = Vec::from_iter(carets.iter().enumerate().map(selection));
    buffer.select_all_of(all[all.len() - 1], all);
    buffer
}

fn marked(buffer: &Buffer) -> String {
    let mut text = buffer.text().clone();
    for Selection { anchor, caret } in buffer.selections().into_iter().rev() {
        text.insert(caret, "|");
        if anchor != caret {
            text.insert(anchor + usize::from(anchor > caret), "^");
        }
    }
    text.into()
}

/// Checks the result with LF and with CRLF line ends, and that undo restores the text.
#[track_caller]
fn check(before: &str, strokes: &[Keystroke], after: &str) {
    for end in ["\n", "\r\n"].into_iter().filter(|end| *end == "\n" || before.contains('\n')) {
        let mut buffer = buffer(&before.replace('\n', end));
        let original = buffer.text().clone();
        for keystroke in strokes {
            buffer.apply(keystroke.clone());
        }
        assert_eq!(marked(&buffer), after.replace('\n', end));
        for _ in strokes {
            buffer.undo();
        }
        assert_eq!(*buffer.text(), original);
    }
}

fn typed(text: &str) -> Vec<Keystroke> {
    text.chars().map(|key| if key == '\n' { NewLine } else { Type(key.into()) }).collect()
}

#[test]
fn lines_are_indented_as_the_text_has_it() {
    check("|", &typed("f() {\na;\n"), "f() {\n    a;\n    |\n}");
    check("f() {|", &typed("\na;\n\n}"), "f() {\n    a;\n\n}|");
    check("{\n  a;\n  b { // c|\n", &[NewLine], "{\n  a;\n  b { // c\n    |\n");
    check("{\n\ta;\n\tb {|}", &[NewLine], "{\n\ta;\n\tb {\n\t\t|\n\t}");
    check("a; // {|", &[NewLine], "a; // {\n|");
    check("    |a\n", &[NewLine], "\n    |a\n");
    check("a|", &[Indent], "a   |");
    check("      |", &[Delete(Motion::Left)], "    |");
    check("a^a\n\nb\n|c", &[Indent], "    a^a\n\n    b\n|c");
    check("^      a\n\tb\n c|", &[Outdent], "^  a\nb\nc|");
}

#[test]
fn whole_lines_are_commented_moved_and_copied() {
    check("  ^a\n\n    b|", &[ToggleComment], "  // ^a\n\n  //   b|");
    check("  // ^a\n//b|", &[ToggleComment], "  ^a\nb|");
    check("a\nb^b\nc|c", &[MoveLinesUp, MoveLinesUp], "b^b\nc|c\na");
    check("a|\nbb", &[MoveLinesDown, MoveLinesDown], "bb\na|");
    check("a\nb|", &[CopyLinesDown], "a\nb\nb|");
    check("a\nb|", &[CopyLinesUp], "a\nb|\nb");
    check("a|a\nb", &[DeleteLines], "|b");
    check("a\n^b|", &[Paste("1\r\n2\n".into())], "a\n1\n2\n|");
}

#[test]
fn the_caret_moves_by_what_the_user_sees() {
    check("a\n|b", &[Delete(Motion::Left)], "a|b");
    check("a|\nb", &[Delete(Motion::Right)], "a|b");
    check("ae\u{301}|", &[Delete(Motion::Left)], "a|");
    check("|a_1 += b", &[Go(Motion::WordRight), Extend(Motion::WordRight)], "a_1^ +=| b");
    check("  ab|", &[Go(Motion::LineStart), Extend(Motion::LineStart)], "|  ^ab");
    check("|(a /* )\n) */ (b))", &[Go(Motion::Bracket)], "(a /* )\n) */ (b)|)");
    assert_eq!([1, 7, 12].map(|place| buffer("|é_a = 1.5e-3;").word_at(place)), [0..3, 6..12, 6..12]);
}

#[test]
fn lines_wrap_after_blanks_and_under_their_indentation() {
    let starts = |line| Vec::from_iter(pieces(line, 12).iter().map(|it| (it.columns.start, it.indent)));
    assert_eq!(starts("mix(a,b,0.985)"), [(0, 0), (8, 2)]);
    assert_eq!(starts("twelve cells"), [(0, 0)]);
    assert_eq!(starts("\ta = bb + ccccccccc;"), [(0, 0), (11, 6), (13, 6), (19, 6)]);
    assert_eq!(starts("a日本語日本語"), [(0, 0), (11, 2)]);
}

#[test]
fn undoing_goes_back_a_word_at_a_time() {
    let mut buffer = buffer("|");
    let strokes = typed("vec2 uv;\nab").into_iter().chain([Delete(Motion::Left), Delete(Motion::Left)]);
    for keystroke in strokes {
        buffer.apply(keystroke);
    }
    let states = [Undo, Undo, Undo, Undo, Undo, Redo].map(|keystroke| {
        buffer.apply(keystroke);
        marked(&buffer)
    });
    assert_eq!(states, ["vec2 uv;\nab|", "vec2 uv;\n|", "vec2 uv;|", "vec2 |", "|", "vec2 |"]);
}

#[test]
fn finding_minds_case_and_words_if_asked() {
    let mut buffer = buffer("|é p P pos");
    let query = |matches_case, is_whole_word| Query { text: "p".into(), matches_case, is_whole_word, is_regex: false };
    assert_eq!(buffer.find(&query(false, true)), [2..3, 4..5]);
    buffer.edit(&buffer.replacements(&query(true, false), "p$0"), None);
    assert_eq!(marked(&buffer), "|é p$0 P p$0os");
}

#[test]
fn a_regular_expression_has_groups_and_knows_every_line_end() {
    let mut buffer = buffer("|é vec2(a, b)\r\nVEC2(c, d)\n");
    let query = |text: &str| Query { text: text.into(), is_regex: true, ..Query::default() };
    buffer.edit(&buffer.replacements(&query(r"vec2\((\w), (\w)\)$"), "vec2($2, $1)"), None);
    assert_eq!(marked(&buffer), "|é vec2(b, a)\r\nvec2(d, c)\n");
    assert_eq!(buffer.replacements(&query("(b), (?<last>a)"), "$1_x ${last}y $$1 $z")[0].1, "b_x ay $1 $z");
    assert!(buffer.find(&query("vec2(")).is_empty() && query("vec2(").error().is_some());
}

#[test]
fn a_copied_line_is_pasted_above_the_carets_line() {
    check("a\nb|c\n", &[PasteLines("x\n".into())], "a\nx\nb|c\n");
    check("a\n^b|c\n", &[PasteLines("x\n".into())], "a\nx\n|c\n");
}

#[test]
fn a_folded_block_is_moved_and_deleted_whole() {
    check("f() {|\n  a;\n}\nb;\n", &[Fold, MoveLinesDown], "b;\nf() {|\n  a;\n}\n");
    check("f() {|\n  a;\n}\nb;\n", &[Fold, DeleteLines], "|b;\n");
}

#[test]
fn brackets_are_closed_typed_over_and_deleted_in_pairs() {
    check("|", &typed("f(a[0], g())"), "f(a[0], g())|");
    check("|;", &typed("f("), "f(|);");
    check("|x", &typed("("), "(|x");
    check("// |", &typed("("), "// (|");
    check("f(|)", &typed(")"), "f()|)");
    check("|", &[Type("(".into()), Delete(Motion::Left)], "|");
    check("(|)", &[Delete(Motion::Left)], "|)");
    check("^a + b| * c", &typed("("), "(^a + b|) * c");
    let lines = ["f() {", "if (a) {", "b;", "}", "}"].map(typed);
    check("|", &lines.join(&NewLine), "f() {\n    if (a) {\n        b;\n    }\n}|");
    check("{\n    |\n}", &typed("}"), "{\n}|\n}");
}

#[test]
fn every_caret_types_and_one_undo_takes_it_all_back() {
    check("a|\nb|\nc", &typed("(1)"), "a(1)|\nb(1)|\nc");
    check("ab|c|", &[Delete(Motion::Left), Delete(Motion::Left)], "|");
    check("{|}\n{|}", &[NewLine], "{\n    |\n}\n{\n    |\n}");
    check("a|\nb|", &[Paste("1\n2\n".into())], "a1|\nb2|");
    check("a|\nb|", &[Paste("1".into())], "a1|\nb1|");
    check("no|\nn|", &[Complete("normal".into())], "normal|\nnormal|");
    check("a|a|\nb\nc|", &[ToggleComment], "// a|a|\nb\n// c|");
    check("a\nb|\nc|\nd\ne|", &[MoveLinesUp], "b|\nc|\na\ne|\nd");
    check("a|\nb\nc|c|", &[CopyLinesDown], "a\na|\nb\ncc\nc|c|");
    check("a|\nb\nc|\nd", &[DeleteLines], "|b\n|d");
    check("a|a\nb|b\ncc", &[Go(Motion::Lines(1)), Extend(Motion::LineEnd)], "aa\nb^b|\nc^c|");

    let mut buffer = buffer("a|\nb|");
    for keystroke in typed("xyz").into_iter().chain([Undo]) {
        buffer.apply(keystroke);
    }
    assert_eq!((marked(&buffer).as_str(), buffer.can_undo()), ("a|\nb|", false));
}

#[test]
fn carets_are_added_by_match_and_by_line() {
    check("uv u|v uvw uv", &[SelectNextMatch, SelectNextMatch], "uv ^uv| uvw ^uv|");
    check("uv u|v uvw uv", &[const { SelectNextMatch }; 4], "^uv| ^uv| uvw ^uv|");
    check("^u|v uv", &[SelectNextMatch], "^u|v ^u|v");
    check("p| q p", &[SelectAllMatches, Type("r".into())], "r| q r|");
    check("ab|c\n\nabc", &[AddCaret(1), AddCaret(1), AddCaret(1)], "ab|c\n|\nab|c");
    check("a^a\nb\nc|c", &[AddCaretsAtLineEnds], "aa|\nb|\ncc|");
    let mut buffer = buffer("a|bc");
    for place in [3, 2, 1] {
        buffer.toggle_caret(place);
    }
    assert_eq!(marked(&buffer), "ab|c|");
}

#[test]
fn a_fold_moves_with_its_lines_and_opens_when_it_is_entered_or_edited() {
    let mut buffer = buffer("f() {\n  if (a) {\n    b;|\n#endif\n\n    c;\n  }\n}\ng() {\n  d;\n}");
    let hidden = |buffer: &mut Buffer, keystrokes: &[Keystroke]| {
        for keystroke in keystrokes {
            buffer.apply(keystroke.clone());
        }
        Vec::from_iter(buffer.hidden_lines().into_iter().map(|lines| (lines.start, lines.end)))
    };
    assert_eq!(hidden(&mut buffer, &[Fold]), [(2, 6)]);
    assert_eq!(hidden(&mut buffer, &[Fold]), [(2, 6), (1, 7)]);
    assert_eq!(hidden(&mut buffer, &[Unfold]), [(2, 6)]);
    assert_eq!(hidden(&mut buffer, &[FoldAll, Go(Motion::Start), NewLine]), [(2, 8), (10, 11)]);
    assert_eq!(hidden(&mut buffer, &[Undo]), [(1, 7), (9, 10)]);
    assert_eq!(hidden(&mut buffer, &[Go(Motion::LineEnd), Go(Motion::Right)]), [(9, 10)]);
    assert_eq!(hidden(&mut buffer, &[SelectAll, Type("x".into())]), []);
}

#[test]
fn formatting_keeps_the_caret_beside_its_character() {
    check("void f(){a=b|+c;\nd;}\n", &[Format], "void f() {\n    a = b| + c;\n    d;\n}\n");
    check("void f(){\n\ta;\n |b=1;}", &[Format], "void f() {\n\ta;\n\t|b = 1;\n}\n");
}

#[test]
fn any_strokes_keep_the_highlighting_true_and_can_be_undone() {
    let motions = [Motion::Left, Motion::WordRight, Motion::Start, Motion::Right, Motion::LineEnd, Motion::Bracket];
    let mut strokes = [typed("/*{}é\n\\"), vec![Paste("*/\n/*".into()), Indent, Outdent, ToggleComment]].concat();
    strokes.extend([CopyLinesUp, CopyLinesDown, DeleteLines, MoveLinesUp, MoveLinesDown, Undo, Redo]);
    strokes.extend([SelectNextMatch, SelectAllMatches, AddCaret(1), AddCaret(-1), AddCaretsAtLineEnds, Fold, FoldAll]);
    strokes.extend(motions.into_iter().flat_map(|motion| [Go(motion), Extend(motion), Delete(motion)]));
    let all_tokens = |it: &mut Buffer| Vec::from_iter((0..it.line_count()).map(|line| it.tokens(line, &it.line(line))));
    for seed in 0..80_u32 {
        let original = "a {\r\n\t日 /* b\r*/ }\n";
        let mut buffer = Buffer::new(original, Language::Glsl);
        for step in 0..60_u32 {
            buffer.apply(strokes[shadepad_sketch::files::digest(&(seed, step)) as usize % strokes.len()].clone());
            let mut fresh = Buffer::new(&buffer.text().to_string(), Language::Glsl);
            assert_eq!(all_tokens(&mut buffer), all_tokens(&mut fresh), "seed {seed}");
            let ranges = Vec::from_iter(buffer.selections().into_iter().map(Selection::range));
            assert!(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start && pair[0] != pair[1]), "seed {seed}");
            assert!(
                buffer.hidden_lines().iter().all(|lines| lines.start <= lines.end && lines.end <= buffer.line_count())
            );
            // Several edits may pass between two counts.
            if step % 3 == 1 {
                continue;
            }
            let first_rows = buffer.first_rows(4);
            let rows = (0..buffer.line_count()).map(|line| pieces(&buffer.line(line), 4).len());
            assert!(rows.eq(first_rows.windows(2).map(|pair| pair[1] - pair[0])), "seed {seed}");
        }
        for _ in 0..60 {
            buffer.undo();
        }
        assert_eq!(*buffer.text(), original);
    }
}

/// A workspace on one file.
struct Fixture {
    workspace: Workspace,
    path: PathBuf,
    folder: TempDir,
}

impl Fixture {
    fn new(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join(name);
        let workspace = Workspace::new(&Request::new(path.clone()));
        let mut fixture = Self { workspace, path, folder };
        fixture.write(bytes);
        fixture
    }

    fn write(&mut self, bytes: impl AsRef<[u8]>) {
        fs::write(&self.path, bytes).unwrap();
        self.workspace.sync_with_build(&Texts::from([(self.path.clone(), "".into())]), &Default::default(), true);
    }

    fn edit(&mut self, document: usize, keystroke: Keystroke) {
        self.workspace.documents[document].buffer.apply(keystroke);
    }

    fn text(&self) -> String {
        self.workspace.documents[0].buffer.text().into()
    }

    fn disk(&self) -> Vec<u8> {
        fs::read(&self.path).unwrap()
    }
}

#[test]
fn saving_keeps_the_encoding_and_every_line_end() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let mut fixture = Fixture::new("a.frag", encode("é\r\nb\nc\rd"));
        fixture.edit(0, Paste("😀\n".into()));
        fixture.workspace.save().unwrap();
        assert_eq!(fixture.disk(), encode("😀\r\né\r\nb\nc\rd"));
        assert_eq!(fixture.workspace.modified().count(), 0);
    }
}

#[test]
fn a_file_that_did_not_decode_is_never_rewritten() {
    let mut fixture = Fixture::new("a.frag", b"// caf\xe9");
    fixture.edit(0, NewLine);
    assert!(fixture.workspace.save().unwrap_err().message().contains("not UTF-8"));
    let request = Request::new(fixture.path.clone());
    let original = Original {
        request: &request,
        saved: &Default::default(),
        values_file: &shadepad_sketch::project::values_path(&request),
        plan: None,
    };
    assert!(fixture.workspace.move_to_copy(&original, &fixture.path).is_err());
    assert_eq!(fixture.disk(), b"// caf\xe9");
}

#[test]
fn a_conflict_loses_neither_version() {
    for (resolution, kept, undone) in
        [(Resolution::Mine, "mine b", "c"), (Resolution::Theirs, "c", "mine b"), (Resolution::Both, "c", "mine b")]
    {
        let mut fixture = Fixture::new("a.frag", "a");
        fixture.write("b");
        fixture.edit(0, Paste("mine ".into()));
        // No build has seen this yet.
        fs::write(&fixture.path, "c").unwrap();
        assert!(fixture.workspace.save().unwrap_err().message().contains("also changed on disk"));
        assert_eq!((fixture.text(), fixture.disk()), ("mine b".into(), "c".into()));

        let address = fixture.workspace.documents[0].address.clone();
        fixture.workspace.resolve(&address, resolution).unwrap();
        fixture.workspace.save().unwrap();
        assert_eq!(fixture.disk(), kept.as_bytes());
        fixture.edit(0, Undo);
        assert_eq!(fixture.text(), undone);
        let aside = fs::read_to_string(fixture.folder.path().join("a.mine-1.frag")).ok();
        assert_eq!(aside.as_deref(), (resolution == Resolution::Both).then_some("mine b"));
    }
}

#[test]
fn a_tab_is_saved_into_its_json_and_all_else_stays() {
    let json = |image: &str, common: &str| {
        format!(
            "{{ \"n\": 1.50, \"code\": \"x\",\r\n\"renderpass\": [{{\"code\" : \"{image}\", \"type\": \"image\"}},\
             {{\"type\": \"common\", \"code\": \"{common}\"}}]}}"
        )
    };
    let mut fixture = Fixture::new("p.json", json("x", "\\u00e9\\/"));
    assert_eq!(Vec::from_iter(fixture.workspace.documents.iter().map(Document::title)), ["Common", "Image"]);
    fixture.edit(1, Paste("\"\\\n".into()));
    fixture.write(json("x", "a longer \\u00e9\\/"));
    fixture.workspace.save().unwrap();
    assert_eq!(fixture.disk(), json("\\\"\\\\\\nx", "a longer \\u00e9\\/").as_bytes());
}

#[test]
fn a_draft_is_recovered_only_once_its_window_has_gone() {
    let mut fixture = Fixture::new("a.frag", "a");
    let drafts = |folder: &Path| Drafts::new(folder, |error| panic!("{error}"));
    let state = fixture.folder.path().join("state");
    let count = || state.join("drafts").read_dir().into_iter().flatten().count();
    let mut first = drafts(&state);
    fixture.edit(0, Paste("mine ".into()));
    first.keep(&fixture.workspace, None);
    while !state
        .join("drafts")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .any(|it| it.path().extension() == Some("json".as_ref()))
    {
        std::thread::yield_now();
    }
    assert!(drafts(&state).recover(None).is_none());
    drop(first);

    fs::write(&fixture.path, "b").unwrap();
    let mut second = drafts(&state);
    assert!(second.recover(Some(&Workspace::untitled("", "frag"))).is_none());
    fixture.workspace = second.recover(Some(&fixture.workspace)).unwrap().workspace;
    assert_eq!(fixture.text(), "mine a");
    assert!(fixture.workspace.documents[0].has_conflict());
    fixture.workspace.documents[0].revert();
    second.keep(&fixture.workspace, None);
    drop(second);
    assert_eq!(count(), 0);
}
