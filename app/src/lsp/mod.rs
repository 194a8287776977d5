//! `shadepad lsp`: a language server on standard input and output.

mod answers;
mod capabilities;
mod colours;
mod diagnostics;
mod owner;
mod places;
mod references;
mod texts;
mod transport;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};

use clap::Args;
use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shadepad_sketch::error::{Error, Result, catch_panic};
use shadepad_sketch::threads;

use self::capabilities::Capabilities;
use self::diagnostics::Published;
use self::texts::OpenTexts;
use self::transport::{Malformed, Reader};
use super::options::ReadOptions;

#[derive(Args)]
pub(crate) struct Lsp {
    /// Does nothing; some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    reading: ReadOptions,
}

impl Lsp {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let (sender, messages) = mpsc::channel();
        threads::spawn("lsp input", move || Reader::new(io::stdin().lock()).try_for_each(|it| sender.send(it).ok()))?;
        let mut server = Server {
            texts: OpenTexts::new(self.reading.request(Default::default())),
            published: Published::default(),
            capabilities: Capabilities::of(&Value::Null),
            phase: Phase::Starting,
            is_stale: false,
        };
        let served = server.serve(&messages);
        served.map_err(|error| Error::new(format!("the connection to the editor failed: {error}")))?;
        Ok(if server.phase == Phase::ShutDown { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// The answer to `initialize`.
fn server_info() -> Value {
    json!({
        "serverInfo": { "name": "shadepad", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": lsp::TextDocumentSyncKind::Full, "save": true },
            "hoverProvider": true,
            "definitionProvider": true,
            "documentSymbolProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "renameProvider": { "prepareProvider": true },
            "documentFormattingProvider": true,
            "colorProvider": true,
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "completionProvider": { "triggerCharacters": ["."] },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        },
    })
}

struct Server {
    texts: OpenTexts,
    published: Published,
    capabilities: Capabilities,
    phase: Phase,
    /// A text has changed since diagnostics were published.
    is_stale: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

impl Server {
    /// Serves until the editor sends `exit` or closes the connection.
    fn serve(&mut self, messages: &Receiver<Result<Message, Malformed>>) -> io::Result<()> {
        loop {
            let message = match messages.try_recv() {
                Ok(message) => message,
                // Keystrokes that came in during the last check lead to one more check, and not to one each.
                Err(_) => {
                    self.publish()?;
                    let Ok(message) = messages.recv() else { return Ok(()) };
                    message
                }
            };
            match message {
                Ok(Message::Request(request)) => self.respond(request)?,
                Ok(Message::Notification(notification)) if notification.method == "exit" => return Ok(()),
                Ok(Message::Notification(notification)) if self.phase == Phase::Serving => {
                    self.is_stale |= self.handle_notification(notification).is_some();
                }
                Ok(Message::Notification(_) | Message::Response(_)) => {}
                Err(malformed) => {
                    let mut output = io::stdout().lock();
                    output.write_all(malformed.response().as_bytes())?;
                    output.flush()?;
                }
            }
        }
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        if method == "textDocument/codeAction" {
            self.publish()?;
        }
        let outcome = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => {
                self.capabilities = Capabilities::of(&params);
                self.phase = Phase::Serving;
                Ok(server_info())
            }
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".into())),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                self.is_stale = false;
                Ok(Value::Null)
            }
            (Phase::Serving, _) => catch_panic(|| self.answer(&method, params))
                .unwrap_or_else(|panic| Err((ErrorCode::InternalError, panic.message().into()))),
            (Phase::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server has been shut down".into())),
        };
        send(match outcome {
            Ok(answer) => Response::new_ok(id, answer),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        })
    }

    fn publish(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.is_stale) {
            for params in self.published.refresh(&mut self.texts) {
                send(Notification::new("textDocument/publishDiagnostics".into(), params))?;
            }
        }
        Ok(())
    }

    /// `None` if nothing has changed. A malformed notification is ignored, as the protocol has no reply for one.
    fn handle_notification(&mut self, Notification { method, params }: Notification) -> Option<()> {
        match method.as_str() {
            "textDocument/didOpen" => {
                let document = parse::<lsp::DidOpenTextDocumentParams>(params).ok()?.text_document;
                self.texts.set(document.uri, &document.text);
                self.texts.forget_owners();
            }
            "textDocument/didChange" => {
                use lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument as Whole;
                let mut params: lsp::DidChangeTextDocumentParams = parse(params).ok()?;
                let Whole(change) = params.content_changes.pop()? else { return None };
                self.texts.set(params.text_document.text_document_identifier.uri, &change.text);
            }
            "textDocument/didClose" => {
                self.texts.close(&parse::<lsp::DidCloseTextDocumentParams>(params).ok()?.text_document.uri)
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.texts.forget_owners(),
            _ => return None,
        }
        Some(())
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, (ErrorCode, String)> {
        let (texts, capabilities) = (&mut self.texts, self.capabilities);
        let refused = |error: Error| (ErrorCode::RequestFailed, error.message().to_owned());
        Ok(match method {
            "textDocument/references" => {
                let with_declarations = params["context"]["includeDeclaration"] != false;
                references::all(texts, &parse(params)?, with_declarations)
            }
            "textDocument/documentHighlight" => references::highlights(texts, &parse(params)?),
            "textDocument/prepareRename" => references::prepare_rename(texts, &parse(params)?).map_err(refused)?,
            "textDocument/rename" => {
                let name: String = parse(params["newName"].clone())?;
                Some(references::rename(texts, &parse(params)?, &name).map_err(refused)?)
            }
            "textDocument/formatting" => answers::formatting(texts, &parse(params)?),
            "textDocument/documentColor" => {
                colours::all(texts, &parse::<lsp::DocumentColorParams>(params)?.text_document.uri)
            }
            "textDocument/colorPresentation" => colours::presentations(texts, &parse(params)?),
            "textDocument/hover" => answers::hover(texts, &parse(params)?, capabilities),
            "textDocument/definition" => answers::definition(texts, &parse(params)?),
            "textDocument/completion" => answers::completion(texts, &parse(params)?),
            "textDocument/signatureHelp" => answers::signature_help(texts, &parse(params)?, capabilities),
            "textDocument/documentSymbol" => {
                answers::symbols(texts, &parse::<lsp::DocumentSymbolParams>(params)?.text_document.uri, capabilities)
            }
            "textDocument/codeAction" => Some(self.published.fixes(texts, &parse(params)?, capabilities)),
            _ => return Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        }
        .unwrap_or_default())
    }
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, (ErrorCode, String)> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}
