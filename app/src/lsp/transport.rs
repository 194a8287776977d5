//! Reads the protocol's messages. The `lsp_server` crate's reader allocates whatever a header asks for and stops at
//! the first error, while this one reports a bad message and finds the next.

use std::io::{BufRead, Read};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// Room for the largest text that is read, with its escapes.
const MESSAGE_LIMIT: u64 = 256 << 20;
const LENGTH_HEADER: &str = "content-length:";
/// So many bytes at the end of a line are enough to hold that header.
const HEADER_BYTES: usize = 64;

/// A message that could not be understood.
#[derive(Debug)]
pub(super) struct Malformed {
    /// Null unless the message was a request whose id could be read.
    id: Value,
    code: ErrorCode,
    cause: String,
}

impl Malformed {
    fn unparsed(cause: impl ToString) -> Self {
        Self { id: Value::Null, code: ErrorCode::ParseError, cause: cause.to_string() }
    }

    /// The error response, with its header. The crate's own responses cannot have a null id.
    pub(super) fn response(&self) -> String {
        let error = json!({ "code": self.code as i32, "message": self.cause });
        let body = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        format!("Content-Length: {}\r\n\r\n{body}", body.len())
    }
}

/// Gives messages until its input ends.
pub(super) struct Reader<R> {
    input: R,
    /// The end of a body that was no JSON. If its length was too great, the next header has begun there.
    unread: Vec<u8>,
}

impl<R: BufRead> Reader<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, unread: Vec::new() }
    }

    /// Appends the rest of a line, or `limit` bytes of it. `None` at the end of the input.
    fn read_line(&mut self, limit: u64, into: &mut Vec<u8>) -> Option<()> {
        let count = self.input.by_ref().take(limit).read_until(b'\n', into).ok()?;
        (count > 0).then_some(())
    }

    /// Passes over everything up to the end of the next headers that give a length.
    fn read_headers(&mut self) -> Option<u64> {
        let (mut length, mut line) = (None, std::mem::take(&mut self.unread));
        loop {
            while !line.ends_with(b"\n") {
                line = tail(&line).into();
                self.read_line(1 << 16, &mut line)?;
            }
            if length.is_some() && line.trim_ascii().is_empty() {
                return length;
            }
            length = announced_length(&line).or(length);
            line.clear();
        }
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Message, Malformed>;

    fn next(&mut self) -> Option<Self::Item> {
        let length = self.read_headers()?;
        if length > MESSAGE_LIMIT {
            return Some(Err(Malformed::unparsed(format!("a message may have at most {} MiB", MESSAGE_LIMIT >> 20))));
        }
        // No line of JSON ends as a header does, so such a line shows that the next message has begun.
        let mut body = Vec::new();
        while (body.len() as u64) < length && announced_length(&body).is_none() {
            self.read_line(length - body.len() as u64, &mut body)?;
        }
        match serde_json::from_str(&String::from_utf8_lossy(&body)) {
            Ok(value) => Some(interpret(value)),
            Err(error) => {
                self.unread = tail(&body).into();
                Some(Err(Malformed::unparsed(error)))
            }
        }
    }
}

fn tail(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.len().saturating_sub(HEADER_BYTES)..]
}

/// If the bytes end with a whole `Content-Length` line, whatever stands before it.
fn announced_length(bytes: &[u8]) -> Option<u64> {
    let line = String::from_utf8_lossy(tail(bytes.strip_suffix(b"\n")?)).to_ascii_lowercase();
    let digits = line.rsplit_once(LENGTH_HEADER)?.1.trim();
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u64::MAX))
}

fn interpret(value: Value) -> Result<Message, Malformed> {
    let id = value.get("id").cloned().unwrap_or_default();
    match serde_json::from_value(value) {
        // The crate takes a request whose id it cannot hold for a notification, which would get no answer.
        Ok(message) if id.is_null() || !matches!(message, Message::Notification(_)) => Ok(message),
        _ => {
            let cause = "this is no request, response or notification".into();
            Err(Malformed { id, code: ErrorCode::InvalidRequest, cause })
        }
    }
}
