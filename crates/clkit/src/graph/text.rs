//! Text, and its numbered lines.

use std::borrow::Cow;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use crate::memory;

/// A text and its edges take about this many times the file's size in memory.
const MEMORY_FOR_A_BYTE: u64 = 4;
const MAX_QUOTED_CHARACTERS: usize = 60;

/// Reads a whole stream of `length` bytes, if that is known, which starts with `opening`.
pub(super) fn read_bytes(reader: &mut dyn Read, length: Option<u64>, opening: &[u8]) -> Result<Vec<u8>> {
    match opening {
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            bail!("this is a spreadsheet or a zip archive, not text; save the sheet as CSV, or unzip it")
        }
        [0x1F, 0x8B, ..] => bail!("this file is compressed; unpack it, or pipe it in: zcat FILE | clkit apsp -"),
        _ => {}
    }
    let length = length.unwrap_or(0);
    memory::ensure_fits("reading this file", [length, MEMORY_FOR_A_BYTE])?;
    // Allocated so for the huge pages.
    let mut bytes = cl_core::host::zeroed(length as usize + 1)?;
    bytes.clear();
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Bytes that the encoding lacks become U+FFFD, which matters only in a node's name.
pub(super) fn decode<'a>(bytes: &'a [u8], encoding: Option<&'static Encoding>) -> Result<Cow<'a, str>> {
    let (text, ..) = encoding.unwrap_or(UTF_8).decode(bytes);
    ensure!(!text.contains('\0'), "the file has NUL bytes, so it is binary, or UTF-16 that needs --encoding utf-16le");
    ensure!(!text.trim().is_empty(), "the file is empty");
    Ok(text)
}

/// A place in a text, and an iterator over the lines from there, with their numbers. LF, CRLF and CR all end a line.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    pub(super) rest: &'a str,
    /// The line that `rest` starts on, from 1.
    pub(super) number: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str, skip: usize) -> Self {
        let mut lines = Self { rest: text, number: 1 };
        lines.by_ref().take(skip).for_each(drop);
        lines
    }

    /// The lines that are neither blank nor start with one of `comment_marks`, trimmed.
    pub(super) fn significant(self, comment_marks: &[char]) -> impl Iterator<Item = (usize, &'a str)> {
        let trimmed = self.map(|(number, line)| (number, trim(line)));
        trimmed.filter(move |(_, line)| !line.is_empty() && !line.starts_with(comment_marks))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let (line, ending) = self.rest.split_at(self.rest.bytes().position(ends_line).unwrap_or(self.rest.len()));
        self.rest = ending.strip_prefix("\r\n").or(ending.get(1..)).unwrap_or_default();
        self.number += 1;
        Some((self.number - 1, line))
    }
}

pub(super) fn ends_line(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// Removes white space, and the invisible characters that come with pasted or joined text.
#[inline]
pub(super) fn trim(text: &str) -> &str {
    if let [first, .., last] = text.as_bytes()
        && first.is_ascii_graphic()
        && last.is_ascii_graphic()
    {
        return text;
    }
    text.trim_matches(|character: char| character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}'))
}

/// The user's text in quotes for a message: short, and with control characters escaped.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(MAX_QUOTED_CHARACTERS).collect();
    format!("{shown:?}{}", if shown.len() < text.len() { "..." } else { "" })
}

/// Runs `parse`, and puts the line's number in front of its error.
pub(super) fn on_line<T>(number: usize, parse: impl FnOnce() -> Result<T>) -> Result<T> {
    parse().with_context(|| format!("line {number}"))
}

/// The words of a line that must have exactly `N`. `form` shows the user what it should look like.
pub(super) fn words<'a, const N: usize>(line: &'a str, form: &str) -> Result<[&'a str; N]> {
    let mut all = line.split_whitespace();
    let words = [(); N].map(|()| all.next().unwrap_or_default());
    ensure!(!words.contains(&"") && all.next().is_none(), "expected \"{form}\", and found {}", quoted(line));
    Ok(words)
}

/// Parses one of a header's counts.
pub(super) fn count(word: &str) -> Result<u64> {
    word.parse().ok().with_context(|| format!("{} is not a count from 0 to 2^64", quoted(word)))
}

/// Parses a node's number, from 1 to `nodes`, into its position.
pub(super) fn node_position(word: &str, nodes: usize) -> Result<u32> {
    match word.parse::<u32>() {
        Ok(number) if (1..=nodes).contains(&(number as usize)) => Ok(number - 1),
        _ => bail!("{} is not a node: the header numbers them from 1 to {nodes}", quoted(word)),
    }
}

/// Feeds `parse` exactly the `promised` number of lines. `items` names them in a message.
pub(super) fn parse_promised<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    (header_line, promised): (usize, u64),
    items: &str,
    mut parse: impl FnMut(usize, &str) -> Result<()>,
) -> Result<()> {
    let mut found = 0;
    let mut lines = lines.peekable();
    while let Some((number, line)) = lines.next() {
        ensure!(found < promised, "line {number}: more than the {promised} {items} that line {header_line} promises");
        found += 1;
        // A last line that comes too early was probably cut, and that is the cause to report.
        if found == promised || lines.peek().is_some() {
            on_line(number, || parse(number, line))?;
        }
    }
    ensure!(
        found == promised,
        "line {header_line} promises {promised} {items}, but there are {found}: the file is truncated"
    );
    Ok(())
}
