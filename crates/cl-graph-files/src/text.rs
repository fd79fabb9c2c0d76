//! Text, and its numbered lines.

use std::borrow::Cow;
use std::io::Read;

pub(crate) use cl_graph::trim;
use encoding_rs::{Encoding, UTF_8};

use crate::error::{bail, ensure};
use crate::{Error, Options, Result, Setting, quoted};

/// A text and its edges take about this many times the file's size in memory.
pub(crate) const MEMORY_FOR_A_BYTE: u64 = 4;
/// A piece's text, names and edges stay in one core's cache.
const PIECE_BYTES: usize = 1 << 15;
const PIECES_A_THREAD: usize = 16;

/// Reads a whole stream of `length` bytes, if that is known.
pub(crate) fn read_bytes(reader: &mut dyn Read, length: Option<u64>, options: &Options) -> Result<Vec<u8>> {
    let length = length.unwrap_or(0);
    options.ensure_fits("reading this file", [length, MEMORY_FOR_A_BYTE])?;
    let mut bytes = Vec::new();
    cl_graph::memory::grow(&mut bytes, length as usize + 1)?;
    reader.take(options.memory_limit() / MEMORY_FOR_A_BYTE + 1).read_to_end(&mut bytes)?;
    options.ensure_fits("what has been read of this file already", [bytes.len() as u64, MEMORY_FOR_A_BYTE])?;
    Ok(bytes)
}

/// A file's text.
pub(crate) struct Text<'a> {
    pub(crate) text: Cow<'a, str>,
    /// Some bytes are none of the encoding's, and have become U+FFFD. That matters only in a node's name.
    pub(crate) is_damaged: bool,
}

impl<'a> Text<'a> {
    /// Decodes by a byte-order mark, or else as the options say, or else as the file has `declared`, or else as UTF-8.
    pub(crate) fn decode(bytes: &'a [u8], declared: Option<&'static Encoding>, options: &Options) -> Result<Self> {
        let (text, _, is_damaged) = options.encoding()?.or(declared).unwrap_or(UTF_8).decode(bytes);
        if text.contains('\0') {
            let [little, big] = ["utf-16le", "utf-16be"].map(|label| [Setting::Encoding(label.to_owned())]);
            let error = Error::invalid("the file has NUL bytes, so it is no text in this encoding");
            return Err(error.remedy("for UTF-16", little).remedy("for UTF-16", big));
        }
        ensure!(!text.trim().is_empty(), "the file is empty");
        Ok(Self { text, is_damaged })
    }

    /// Refuses a name that has lost some of its characters.
    pub(crate) fn ensure_is_whole(&self, name: &str) -> Result<()> {
        if !self.is_damaged || !name.contains(char::REPLACEMENT_CHARACTER) {
            return Ok(());
        }
        let cause = format!("the name {} is not valid UTF-8, or not in the encoding that was given", quoted(name));
        let western = [Setting::Encoding("windows-1252".to_owned())];
        let error = Error::invalid(cause).remedy("for a Western European file from Windows", western);
        let line = Lines::new(&self.text, 0).find(|(_, line)| line.contains(name));
        Err(line.into_iter().fold(error, |error, (number, _)| error.on_line(number)))
    }
}

/// A place in a text, and an iterator over the lines from there, with their numbers. LF, CRLF and CR all end a line.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    pub(crate) rest: &'a str,
    /// The line that `rest` starts on, from 1.
    pub(crate) number: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str, skip: usize) -> Self {
        let mut lines = Self { rest: text, number: 1 };
        lines.by_ref().take(skip).for_each(drop);
        lines
    }

    /// The lines that are neither blank nor start with one of `comment_marks`, trimmed.
    pub(crate) fn significant(mut self, comment_marks: &[char]) -> impl Iterator<Item = (usize, &'a str)> {
        std::iter::from_fn(move || self.next_significant(comment_marks))
    }

    /// The first of those lines.
    #[inline]
    pub(crate) fn next_significant(&mut self, comment_marks: &[char]) -> Option<(usize, &'a str)> {
        let mut trimmed = self.map(|(number, line)| (number, trim(line)));
        trimmed.find(|(_, line)| !line.is_empty() && !line.starts_with(comment_marks))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a str);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let length = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes());
        let (line, ending) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = ending.strip_prefix("\r\n").or(ending.get(1..)).unwrap_or_default();
        self.number += 1;
        Some((self.number - 1, line))
    }
}

pub(crate) fn ends_line(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// Runs `parse`, and puts the line's number in front of its error.
#[inline(always)]
pub(crate) fn on_line<T>(number: usize, parse: impl FnOnce() -> Result<T>) -> Result<T> {
    parse().map_err(|error| error.on_line(number))
}

/// The words of a line that must have exactly `N`. `form` shows the user what it should look like.
#[inline(always)]
pub(crate) fn words<'a, const N: usize>(line: &'a str, form: &str) -> Result<[&'a str; N]> {
    fn exactly<'a, const N: usize>(mut all: impl Iterator<Item = &'a str>) -> Option<[&'a str; N]> {
        let words = [(); N].map(|()| all.next().unwrap_or_default());
        (!words[N - 1].is_empty() && all.next().is_none()).then_some(words)
    }
    // The first way is several times faster.
    let words = exactly(line.split_ascii_whitespace()).or_else(|| exactly(line.split_whitespace()));
    words.ok_or_else(|| Error::invalid(format!("expected \"{form}\", and found {}", quoted(line))))
}

/// Parses one of a header's counts.
pub(crate) fn count(word: &str) -> Result<u64> {
    word.parse().map_err(|_| Error::invalid(format!("{} is not a count from 0 to 2^64", quoted(word))))
}

/// Parses a node's number, from 1 to `nodes`, into its position.
#[inline(always)]
pub(crate) fn node_position(word: &str, nodes: usize) -> Result<u32> {
    match word.parse::<u32>() {
        Ok(number) if (1..=nodes).contains(&(number as usize)) => Ok(number - 1),
        _ => bail!("{} is not a node: the header numbers them from 1 to {nodes}", quoted(word)),
    }
}

/// The next pieces of a text, each cut after a line's end: enough to keep all cores busy.
pub(crate) fn batch_of_pieces(mut text: &str) -> Vec<&str> {
    let pieces = std::iter::from_fn(move || {
        let after = Lines::new(&text[text.floor_char_boundary(PIECE_BYTES)..], 1).rest;
        let piece = &text[..text.len() - after.len()];
        text = after;
        (!piece.is_empty()).then_some(piece)
    });
    pieces.take(PIECES_A_THREAD * rayon::current_num_threads()).collect()
}
