//! What errors and warnings share: a place, a cause, and the settings that would read the file another way.

use crate::Setting;

const MAX_QUOTED_CHARACTERS: usize = 60;
/// A message lists no more columns or cells than this.
pub(crate) const MAX_LISTED: usize = 12;

/// Another way to read a file. Give it to [`Options::with_remedy`](crate::Options::with_remedy), and read again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    purpose: String,
    settings: Vec<Setting>,
}

impl Remedy {
    /// When it applies, as a clause: "if it is a header".
    pub fn purpose(&self) -> &str {
        &self.purpose
    }

    /// The settings, which go together.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Message {
    pub(crate) line: Option<usize>,
    /// The setting that is at fault.
    pub(crate) setting: Option<Setting>,
    pub(crate) cause: String,
    pub(crate) remedies: Vec<Remedy>,
}

impl Message {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), ..Self::default() }
    }

    pub(crate) fn add_remedy(&mut self, purpose: impl Into<String>, settings: impl IntoIterator<Item = Setting>) {
        self.remedies.push(Remedy { purpose: purpose.into(), settings: settings.into_iter().collect() });
    }

    pub(crate) fn describe(&self, spell: &dyn Fn(&Setting) -> String) -> String {
        let mut text = self.line.map_or(String::new(), |line| format!("line {line}: "));
        if let Some(setting) = &self.setting {
            text += &format!("{}: ", spell(setting));
        }
        text += &self.cause;
        for alternatives in self.remedies.chunk_by(|a, b| a.purpose == b.purpose) {
            let spelt = |remedy: &Remedy| remedy.settings.iter().map(spell).collect::<Vec<_>>().join(" ");
            let settings: Vec<String> = alternatives.iter().map(spelt).collect();
            text += &format!("; {}, pass {}", alternatives[0].purpose, settings.join(" or "));
        }
        text
    }
}

/// A file's text in quotes for a message: short, and with control characters escaped.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(MAX_QUOTED_CHARACTERS).collect();
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}

/// The first few items, with commas between.
pub(crate) fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.take(MAX_LISTED + 1).collect();
    if let Some(extra) = items.get_mut(MAX_LISTED) {
        *extra = "...".to_owned();
    }
    items.join(", ")
}

/// A count and its noun: `1 loop`, `2 loops`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
