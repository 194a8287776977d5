//! The client capabilities that change the form of the server's answers.

use serde_json::Value;

/// An editor that describes a feature is taken at its word. If it does not mention the feature, it gets the richer
/// form.
#[derive(Clone, Copy)]
pub(super) struct Capabilities {
    pub markdown: bool,
    pub parameter_offsets: bool,
    pub nested_symbols: bool,
    /// This one is never assumed, as an editor without it would do nothing.
    pub creates_files: bool,
}

impl Capabilities {
    /// Reads the parameters of `initialize`.
    pub(super) fn of(params: &Value) -> Self {
        let features = &params["capabilities"]["textDocument"];
        let has = |feature: &str, flag: &str| {
            features.get(feature).is_none_or(|feature| feature.pointer(flag) == Some(&Value::Bool(true)))
        };
        let formats = features["hover"]["contentFormat"].as_array();
        let operations = params["capabilities"]["workspace"]["workspaceEdit"]["resourceOperations"].as_array();
        Self {
            creates_files: operations.is_some_and(|operations| operations.contains(&"create".into())),
            markdown: formats.is_none_or(|formats| formats.contains(&"markdown".into())),
            parameter_offsets: has("signatureHelp", "/signatureInformation/parameterInformation/labelOffsetSupport"),
            nested_symbols: has("documentSymbol", "/hierarchicalDocumentSymbolSupport"),
        }
    }
}
