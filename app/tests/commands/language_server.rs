//! `shadepad lsp`, over its real standard input and output. In the texts, `|` is where a question is asked.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::Folder;

struct Client {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    folder: Folder,
    /// The latest diagnostics, by URI.
    diagnostics: HashMap<String, Value>,
    open: Vec<String>,
}

impl Client {
    fn start(files: &[(&str, &str)]) -> Self {
        Self::with_capabilities(files, json!({}))
    }

    fn with_capabilities(files: &[(&str, &str)], capabilities: Value) -> Self {
        let folder = Folder::with(files);
        let mut server =
            folder.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("shadepad starts");
        let (input, output) = server.stdin.take().zip(server.stdout.take().map(BufReader::new)).expect("pipes");
        let mut client = Self { server, input, output, folder, diagnostics: HashMap::new(), open: Vec::new() };
        let introduction = client.request("initialize", json!({ "capabilities": capabilities }));
        assert_eq!(introduction["capabilities"]["textDocumentSync"]["change"], 1);
        client.notify("initialized", json!({}));
        client
    }

    fn uri(&self, name: &str) -> String {
        let path = self.folder.path("").canonicalize().expect("the folder").join(name);
        let path = path.to_string_lossy().replace(r"\\?\", "/").replace('\\', "/");
        format!("file://{}", urlencoding::encode(&path).replace("%2F", "/").replace("%3A", ":"))
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).expect("an open pipe");
    }

    /// Returns the result, or the code of an error response.
    fn request(&mut self, method: &str, params: Value) -> Value {
        Message::from(Request::new(1.into(), method.into(), params)).write(&mut self.input).expect("an open pipe");
        loop {
            match Message::read(&mut self.output).expect("a message").expect("the server goes on") {
                Message::Response(response) => {
                    return response.response_result.unwrap_or_else(|error| error.code.into());
                }
                Message::Notification(Notification { mut params, .. }) => {
                    self.diagnostics
                        .insert(params["uri"].as_str().expect("a URI").into(), params["diagnostics"].take());
                }
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    /// For a response with a null id, which `Message` cannot hold.
    fn receive_json(&mut self) -> Value {
        let headers = Vec::from_iter((&mut self.output).lines().take(2).map(|line| line.expect("a header")));
        let length = headers[0].trim_start_matches("Content-Length: ").parse().expect("a length");
        serde_json::from_reader((&mut self.output).take(length)).expect("JSON")
    }

    fn write(&mut self, name: &str, text: &str) {
        let uri = self.uri(name);
        if self.open.contains(&uri) {
            let params = json!({ "textDocument": { "uri": uri, "version": 2 }, "contentChanges": [{ "text": text }] });
            self.notify("textDocument/didChange", params);
        } else {
            self.open.push(uri.clone());
            let document = json!({ "uri": uri, "languageId": "glsl", "version": 1, "text": text });
            self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        }
    }

    fn ask(&mut self, method: &str, name: &str, marked: &str) -> Value {
        self.write(name, &marked.replace('|', ""));
        let lines = Vec::from_iter(marked[..marked.find('|').expect("a mark")].split('\n'));
        let at = json!({ "line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count() });
        let (range, context) = (json!({ "start": at, "end": at }), json!({ "diagnostics": [] }));
        let params =
            json!({ "textDocument": { "uri": self.uri(name) }, "position": at, "range": range, "context": context });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// A file's diagnostics, each as `line:character message`. Asking for fixes makes the server publish first.
    fn problems(&mut self, name: &str) -> Vec<String> {
        let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 0, "character": 0 } });
        let params =
            json!({ "textDocument": { "uri": self.uri(name) }, "range": range, "context": { "diagnostics": [] } });
        self.request("textDocument/codeAction", params);
        let describe = |it: &Value| {
            let (start, message) = (&it["range"]["start"], it["message"].as_str().and_then(|text| text.lines().next()));
            format!("{}:{} {}", start["line"], start["character"], message.expect("a message"))
        };
        self.diagnostics[&self.uri(name)].as_array().expect("a list").iter().map(describe).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn labels(completions: &Value) -> Vec<&str> {
    completions.as_array().expect("a list").iter().filter_map(|item| item["label"].as_str()).collect()
}

#[test]
fn problems_follow_typing_and_have_fixes_in_utf16() {
    let mut client = Client::start(&[]);
    let broken = "\u{feff}void main() {\r\n  /* 😀 */ gl_FragColor = vec4(|lenght(gl_FragCoord));\r\n}\r\n";
    let actions = client.ask("codeAction", "é b.frag", broken);
    assert_eq!(client.problems("é b.frag"), ["1:31 there is no function named `lenght` here"]);
    let range = json!({ "start": { "line": 1, "character": 31 }, "end": { "line": 1, "character": 37 } });
    assert_eq!(actions[0]["edit"]["changes"][client.uri("é b.frag")], json!([{ "range": range, "newText": "length" }]));

    let hover = client.ask("hover", "é b.frag", &broken.replace("lenght", "length"));
    assert_eq!(hover["contents"]["value"], "```glsl\nfloat length(vec4 v)\n```\nThe length of a vector.");
    assert_eq!(client.problems("é b.frag"), [""; 0]);
}

#[test]
fn common_code_and_includes_are_understood_through_their_sketch() {
    let manifest = "format = 1\ncommon = 'common.glsl'\n[[pass]]\nfragment = 'image.frag'\n";
    let image = "#include \"parts/a.glsl\"\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(wave(), pulse(), 0, 1); }\n";
    let common = "float pulse() { return sin(iTime); }\n";
    let part = "float wave() { return pulse(); }\n";
    let mut client = Client::start(&[
        ("shadepad.toml", manifest),
        ("image.frag", image),
        ("common.glsl", common),
        ("parts/a.glsl", part),
    ]);
    let found = client.ask("definition", "parts/a.glsl", &part.replace("pulse", "pul|se"));
    assert_eq!(
        (&found[0]["uri"], &found[0]["range"]["start"]["character"]),
        (&json!(client.uri("common.glsl")), &json!(6))
    );
    assert_eq!(client.problems("parts/a.glsl"), [""; 0]);

    assert!(labels(&client.ask("completion", "common.glsl", "float pulse() { return sin(iT|")).contains(&"iTime"));
    client.write("common.glsl", &common.replace("pulse", "beat"));
    assert_eq!(client.problems("image.frag"), ["1:54 there is no function named `pulse` here"]);
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri("common.glsl") } }));
    assert_eq!([client.problems("image.frag"), client.problems("parts/a.glsl")], [[""; 0]; 2]);
}

#[test]
fn an_include_is_checked_with_the_shader_beside_it_or_else_alone() {
    let main = "const float LEVEL = 1.;\n#include \"used.glsl\"\nvoid main() { gl_FragColor = vec4(f()); }";
    let mut client = Client::start(&[("a.frag", main)]);
    for name in ["used.glsl", "stray.glsl"] {
        client.write(name, "float f() { return LEVEL; }");
    }
    assert_eq!(client.problems("used.glsl"), [""; 0]);
    assert_eq!(client.problems("stray.glsl"), ["0:19 there is no variable named `LEVEL` here"]);
    for text in ["float f() { return 1.; }", "float f() { return iTime; }"] {
        client.write("stray.glsl", text);
        assert_eq!(client.problems("stray.glsl"), [""; 0]);
    }
}

#[test]
fn an_unfinished_line_has_completions_and_signatures() {
    let mut client = Client::start(&[]);
    let start =
        "#include \"lib/noise.glsl\"\nstruct Hit { float t; };\nvoid mainImage(out vec4 c, vec2 p) {\n  Hit hit;\n";
    assert_eq!(labels(&client.ask("completion", "a.frag", &format!("{start}  c = vec4(hit.|\n}}"))), ["t"]);
    let names = client.ask("completion", "a.frag", &format!("{start}  c = |"));
    assert_eq!(labels(&names)[..3].iter().filter(|name| ["c", "p", "hit"].contains(name)).count(), 3);
    assert!(["iResolution", "smoothstep", "vec3"].iter().all(|name| labels(&names).contains(name)));

    let help = client.ask("signatureHelp", "a.frag", &format!("{start}  c = texture(iChannel0, |"));
    assert_eq!(
        (&help["signatures"][0]["label"], &help["activeParameter"]),
        (&json!("vec4 texture(sampler2D source, vec2 at)"), &json!(1))
    );
    let symbols = client.ask("documentSymbol", "a.frag", &format!("|{start}"));
    assert_eq!(
        [&symbols[0]["name"], &symbols[0]["children"][0]["name"], &symbols[1]["name"]],
        ["Hit", "t", "mainImage"]
    );

    let library = client.ask("definition", "a.frag", &start.replace("lib/", "lib|/"));
    // Windows has no folder for state apart from that for settings.
    let copy = format!("{}/shadepad/built-in/lib/noise.glsl", if cfg!(windows) { "config" } else { "state" });
    assert_eq!(library[0]["uri"], client.uri(&copy));
    assert!(client.folder.path(copy).is_file());
}

#[test]
fn wrong_requests_are_refused_and_a_shutdown_ends_it() {
    let mut client = Client::start(&[]);
    assert_eq!(client.request("textDocument/codeLens", json!({})), -32601);
    assert_eq!(client.request("textDocument/hover", json!({ "position": 1 })), -32602);
    client.notify("textDocument/didOpen", json!(null));
    let unopened = json!({ "textDocument": { "uri": "untitled:1" }, "position": { "line": 9, "character": 9 } });
    assert_eq!(client.request("textDocument/hover", unopened), Value::Null);
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    client.notify("exit", Value::Null);
    assert!(client.server.wait().unwrap().success());
}

#[test]
fn a_malformed_message_gets_an_error_and_the_next_one_is_served() {
    let mut client = Client::start(&[]);
    let framed = |length: &str, body: &[u8]| [format!("Content-Length: {length}\r\n\r\n").as_bytes(), body].concat();
    let whole = |body: &[u8]| framed(&body.len().to_string(), body);
    let body = br#"{"jsonrpc": "2.0", "method": "$/nothing"}"#;
    for (bytes, error) in [
        (whole(b"{not json"), Some((Value::Null, -32700))),
        (whole(b"\xff\xfe"), Some((Value::Null, -32700))),
        (whole(b""), Some((Value::Null, -32700))),
        (whole(b"[1, 2]"), Some((Value::Null, -32600))),
        (whole(br#"{"id": 7, "method": 5}"#), Some((json!(7), -32600))),
        (whole(br#"{"id": 1.5, "method": "shutdown"}"#), Some((json!(1.5), -32600))),
        (framed("99999999999999", body), Some((Value::Null, -32700))),
        (framed(&"9".repeat(30), b""), Some((Value::Null, -32700))),
        (framed("100000000", body), Some((Value::Null, -32700))),
        (framed("46", body), Some((Value::Null, -32700))),
        (framed("10", body), Some((Value::Null, -32700))),
        (framed("-1", body), None),
        (b"no header\n\n\0".repeat(20_000), None),
    ] {
        client.input.write_all(&bytes).unwrap();
        Message::from(Request::new(1.into(), "next".into(), ())).write(&mut client.input).unwrap();
        for (id, code) in error.into_iter().chain([(json!(1), -32601)]) {
            let response = client.receive_json();
            assert_eq!((&response["id"], &response["error"]["code"]), (&id, &json!(code)), "{}", bytes.escape_ascii());
        }
    }
    client.write("a.frag", "void main() { x; }");
    assert_eq!(client.problems("a.frag").len(), 1);
}

#[cfg(unix)]
#[test]
fn an_include_that_is_a_pipe_is_an_error_and_does_not_block() {
    let mut client = Client::start(&[]);
    client.folder.make_pipe("p.glsl");
    client.write("a.frag", "#include \"p.glsl\"\nvoid main() {}");
    let problems = client.problems("a.frag");
    assert!(problems[0].contains("not a regular file"), "{problems:?}");
}

#[test]
fn an_editor_gets_only_the_forms_that_it_says_it_can_take() {
    let features = json!({ "hover": { "contentFormat": ["plaintext"] }, "signatureHelp": {}, "documentSymbol": {} });
    let mut client = Client::with_capabilities(&[], json!({ "textDocument": features }));
    let text = "// A *half*.\nfloat f(float x) { return x / 2.; }\nvoid main() { f(1.); }";
    let hover = client.ask("hover", "a.frag", &text.replace("f(1", "|f(1"));
    assert_eq!(hover["contents"], json!({ "kind": "plaintext", "value": "float f(float x)\nA *half*." }));
    let help = client.ask("signatureHelp", "a.frag", &text.replace("f(1", "f(|1"));
    assert_eq!(help["signatures"][0]["parameters"][0]["label"], "float x");
    let symbols = client.ask("documentSymbol", "a.frag", &format!("|{text}"));
    assert_eq!(symbols[0]["location"]["range"]["start"], json!({ "line": 1, "character": 6 }));
}

/// Each range in a list of locations, highlights or edits, as `line:character`.
fn starts(list: &Value) -> Vec<String> {
    let start = |it: &Value| format!("{}:{}", it["range"]["start"]["line"], it["range"]["start"]["character"]);
    list.as_array().expect("a list").iter().map(start).collect()
}

#[test]
fn references_highlights_and_a_rename_cover_open_and_closed_files() {
    let code = "#include \"lib.glsl\"\r\n/* 😀 */ void main() { gl_FragColor = vec4(gl|ow(1.)); float glow; }";
    let mut client = Client::start(&[("a.frag", ""), ("lib.glsl", "\nfloat glow(float x) { return x; }")]);
    assert_eq!(starts(&client.ask("references", "a.frag", code)), ["1:43", "1:6"]);
    assert_eq!(starts(&client.ask("documentHighlight", "a.frag", code)), ["1:43"]);
    assert_eq!(client.ask("prepareRename", "a.frag", code)["end"]["character"], 47);

    let [shader, library] = ["a.frag", "lib.glsl"].map(|name| client.uri(name));
    let at = |name| json!({ "textDocument": { "uri": shader }, "position": { "line": 1, "character": 44 }, "newName": name });
    let changes = client.request("textDocument/rename", at("shine"))["changes"].take();
    assert_eq!([starts(&changes[&shader]), starts(&changes[&library])], [["1:43"], ["1:6"]]);
    assert_eq!(changes[&library][0]["newText"], "shine");
    assert_eq!(client.request("textDocument/rename", at("2 words")), -32803);
    assert_eq!(client.ask("prepareRename", "a.frag", "void main() { |sin(1.); }"), -32803);
}

#[test]
fn a_renamed_control_keeps_its_saved_value() {
    let code = "uniform float gain; void main() { gl_FragColor = vec4(gain); }";
    let mut client =
        Client::start(&[("a.frag", code), ("a.frag.values.toml", "format = 1\n[values]\ngain = 0.25 # mine\n")]);
    client.write("a.frag", code);
    let [shader, values] = ["a.frag", "a.frag.values.toml"].map(|name| client.uri(name));
    let at =
        json!({ "textDocument": { "uri": shader }, "position": { "line": 0, "character": 15 }, "newName": "level" });
    let edit = client.request("textDocument/rename", at)["changes"][&values][0].take();
    assert_eq!(edit["newText"], "format = 1\n[values]\ngain = 0.25 # mine\nlevel = 0.25\n");
    assert_eq!(edit["range"]["end"], json!({ "line": 3, "character": 0 }));
}

#[test]
fn a_text_is_formatted_with_the_editors_indentation_and_a_manifest_is_left_alone() {
    let mut client = Client::start(&[]);
    let mut format = |name: &str, text| {
        client.write(name, text);
        let params =
            json!({ "textDocument": { "uri": client.uri(name) }, "options": { "tabSize": 2, "insertSpaces": true } });
        client.request("textDocument/formatting", params)
    };
    let edits = format("a.frag", "void main(){\r\nint a=1;}// é");
    assert_eq!(edits[0]["newText"], "void main() {\r\n  int a = 1;\r\n} // é\r\n");
    assert_eq!(edits[0]["range"]["end"], json!({ "line": 1, "character": 13 }));
    assert_eq!([format("a.frag", "int a;\n"), format("shadepad.toml", "format=1")], [json!([]), Value::Null]);
}

#[test]
fn colours_are_listed_and_rewritten_in_their_style() {
    let mut client = Client::start(&[]);
    let colours =
        client.ask("documentColor", "a.frag", "|// vec3(1, 0, 0)\nvec3 a = vec3(1, .5, 0.2), b = vec3(0, 7, 0);");
    assert_eq!(starts(&colours), ["1:9"]);
    assert_eq!(colours[0]["color"], json!({ "red": 1.0, "green": 0.5, "blue": 0.2, "alpha": 1.0 }));
    let color = json!({ "red": 1.0, "green": 0.0, "blue": 0.2, "alpha": 1.0 });
    let params =
        json!({ "textDocument": { "uri": client.uri("a.frag") }, "range": colours[0]["range"], "color": color });
    assert_eq!(client.request("textDocument/colorPresentation", params)[0]["textEdit"]["newText"], "vec3(1, .0, 0.2)");
}

#[test]
fn a_manifest_completes_its_keys_and_offers_to_create_a_missing_file() {
    let capabilities = json!({ "workspace": { "workspaceEdit": { "resourceOperations": ["create"] } } });
    let mut client = Client::with_capabilities(&[], capabilities);
    assert_eq!(client.ask("completion", "shadepad.toml", "format = 1\n[[pass]]\nfra|")[0]["label"], "fragment");
    let actions = client.ask("codeAction", "shadepad.toml", "format = 1\n[[pass]]\nfragment = 'ne|w.frag'");
    let changes = &actions[0]["edit"]["documentChanges"];
    assert_eq!(changes[0], json!({ "kind": "create", "uri": client.uri("new.frag") }));
    client.write("new.frag", changes[1]["edits"][0]["newText"].as_str().unwrap());
    assert_eq!(client.problems("shadepad.toml"), [""; 0]);
}
