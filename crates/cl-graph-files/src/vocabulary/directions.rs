//! The words that say which ways an edge runs.

use super::columns::COSTS;
use super::words::{has_word_among, is_among, is_name_among, words};

const UNDIRECTED: &str = "undirected nondirected undirectional ungerichtet* ongericht* nonoriente* nonorientat* \
    nodirigid* naodirecionad* nieskierowan* неориентированн* *无向* *無向*";
const DIRECTED: &str = "directed digraph gerichtet* gericht gerichte oriente orientee orientato dirigido dirigida \
    direcionado skierowany ориентированн* *有向*";
const TWO_WAY: &str = "twoway 2way bothways bothdirections bidirectional bidirected bidir symmetric symmetrical mutual \
    bidirektional beiderichtungen beidseitig doublesens bidirectionnel* doblesentido bidireccional doppiosenso \
    bidirezionale maodupla bidirecional tweerichting* dwukierunkow* двусторонн* 双向 双方向";
const ONE_WAY: &str = "oneway 1way unidirectional einbahn* sensunique sentidounico unidireccional sensounico maounica \
    eenrichting* jednokierunkow* односторонн* 单向 单行 一方通行";
/// In a name, these add nothing to the words above.
const FILLERS: &str = "is ist est es flag street road link edge traffic yn";
const DIRECTION: &str = "dir dirflag direction directionality richtung fahrtrichtung sens sentido direccion direzione \
    richting kierunek направление 方向";
const YES: &str = "1 true yes t y x ja j wahr oui vrai si sim verdadero vero waar tak да истина 是 はい";
const NO: &str = "0 false no f n nein falsch non faux falso nao nee onwaar nie нет ложь 否 いいえ";
const NOT: &str = "not non nicht niet nao не";
const FORWARD: &str = "ab ft forward forwards fwd fw outbound outward hin hinweg hinfahrt aller ida andata heen туда";
const BACK: &str = "ba tf reverse rev back backward backwards bwd bw inbound return ruck zuruck ruckweg ruckfahrt \
    gegenrichtung retour inverse vuelta inverso ritorno volta terug обратно";

/// Which ways a row of an edge list runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runs {
    Forward,
    Backward,
    Both,
}

/// True for `is_bidirectional` or `Undirected`, false for `one-way` or `directed`.
pub(crate) fn says_two_way(text: &str) -> Option<bool> {
    let telling: String = words(text).into_iter().filter(|word| !is_among(FILLERS, word)).collect();
    let says = |word: &str| {
        let is_two_way = is_among(TWO_WAY, word) || is_among(UNDIRECTED, word) || is_among("both beide ambos", word);
        (is_two_way || is_among(ONE_WAY, word) || is_among(DIRECTED, word)).then_some(is_two_way)
    };
    says(&telling).or_else(|| says(telling.strip_prefix("is")?))
}

/// The same for a name that has other words too, such as `oneway_car`.
pub(crate) fn mentions_two_way(name: &str) -> Option<bool> {
    let words = words(name);
    let pairs = words.windows(2).map(<[String]>::concat);
    pairs.chain(words.iter().cloned()).find_map(|word| says_two_way(&word))
}

/// `Dir`, `Richtung`.
pub(crate) fn is_direction_name(name: &str) -> bool {
    is_name_among(DIRECTION, name)
}

/// A cell that needs no header to be understood: `Undirected`, `one-way`, `backward`, `<->`.
pub(crate) fn runs(cell: &str) -> Option<Runs> {
    match cell {
        "->" | "-->" | "→" => Some(Runs::Forward),
        "<-" | "<--" | "←" => Some(Runs::Backward),
        "<->" | "<-->" | "↔" => Some(Runs::Both),
        _ if is_name_among("forward ft", cell) => Some(Runs::Forward),
        _ if is_name_among("backward reverse reversed tf", cell) => Some(Runs::Backward),
        _ => says_two_way(cell).map(|is_two_way| if is_two_way { Runs::Both } else { Runs::Forward }),
    }
}

/// A cell such as `double` or `único`, which is a direction only under a name that says so.
pub(crate) fn counts_ways(cell: &str) -> Option<Runs> {
    let is_double = is_name_among("double two doppelt doble duplo dupla doppio dubbel", cell);
    let is_single = is_name_among("single one einfach simple unique unico unica enkel", cell);
    (is_double || is_single).then_some(if is_double { Runs::Both } else { Runs::Forward })
}

/// `1`, `TRUE`, `ja`, `non`.
pub(crate) fn yes_or_no(cell: &str) -> Option<bool> {
    let cell = cell.strip_suffix(".0").unwrap_or(cell);
    let is_yes = is_name_among(YES, cell);
    (!cell.starts_with('-') && (is_yes || is_name_among(NO, cell))).then_some(is_yes)
}

/// Each claim in a comment or a title: true that the graph is undirected, false that it is directed.
pub(crate) fn claims_of_undirected(text: &str) -> Vec<bool> {
    let words = words(text);
    let claim = |(index, word): (usize, &String)| {
        let is_undirected = is_among(UNDIRECTED, word);
        (is_undirected || is_among(DIRECTED, word)).then_some(())?;
        let is_denied_before = words[..index].iter().rfind(|word| !is_among("a an", word)).is_some_and(|before| {
            is_among(NOT, before) || before == "un" || (before == "no" && word.starts_with("dirigid"))
        });
        // `directed: no`, but not `undirected, no loops`.
        let is_denied_after = match &words[index + 1..] {
            [last] => is_among(NO, last),
            later => later.first().is_some_and(|next| next == "false"),
        };
        Some(is_undirected != (is_denied_before || is_denied_after))
    };
    words.iter().enumerate().filter_map(claim).collect()
}

/// Whether a comment or a title speaks of edges that run both ways, in words that may not be about all of them.
pub(crate) fn hints_at_two_way(text: &str) -> bool {
    has_word_among(TWO_WAY, text) || words(text).windows(2).any(|pair| is_among(TWO_WAY, &pair.concat()))
}

/// The way that a column of costs is for, and the rest of its name: `BA_TIME` runs backward, and is a `time`.
pub(crate) fn way_of(name: &str) -> (Option<Runs>, String) {
    let spaced = format!(" {} ", words(name).join(" "));
    let spelt_out = [
        (" a to b ", " ab "),
        (" b to a ", " ba "),
        (" a b ", " ab "),
        (" b a ", " ba "),
        (" rcost ", " reverse cost "),
    ];
    let spaced = spelt_out.iter().fold(spaced, |text, (long, short)| text.replace(long, short));
    let words: Vec<&str> = spaced.split_whitespace().collect();
    let joined = words.concat();
    for (way, list) in [(Runs::Backward, BACK), (Runs::Forward, FORWARD)] {
        // The last, since a unit such as `ft` may come before it.
        if let Some(index) = words.iter().rposition(|word| is_among(list, word)) {
            return (Some(way), [&words[..index], &words[index + 1..]].concat().concat());
        }
        let mut rests = list.split(' ').filter_map(|word| joined.strip_prefix(word).or(joined.strip_suffix(word)));
        if let Some(rest) = rests.find(|rest| is_among(COSTS, rest)) {
            return (Some(way), rest.to_owned());
        }
    }
    (None, joined)
}

/// `return_fare`, which may be for both ways together.
pub(crate) fn suggests_round_trip(name: &str) -> bool {
    has_word_among("return retour", name) && has_word_among("fare price ticket prix tarif", name)
}
