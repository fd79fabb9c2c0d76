//! What a column's name says that it holds, and the cells that are no data.

use super::words::{has_word_among, is_among, is_name_among, words};

pub(super) const NODES: &str = "node nodes nodeid vertex stop stops stopid station stations city zone zones taz centroid \
    *knoten haltestelle* bahnhof stadt noeud nœud sommet arret gare ville nodo parada estacion ciudad fermata stazione \
    citta estacao cidade halte knoop stad przystanek узел станция город 节点 駅";
const PLACES: &str = "depot* customer* facility facilities site sites place places location* store stores shop shops \
    warehouse* hospital* school* town towns airport* point points hub hubs address client* origins destinations sources \
    targets start starts ort orte standort* lager kunde* ziel* lieu* lugar* luogo plaats";
const NAMES: &str = "id ids name names label labels code codes number no nr nom nombre nome naam nazwa nummer numero \
    название 名称 名前";
const OTHERS: &str = "user person item product movie rating score value amount quantity";
pub(super) const COSTS: &str = "w weight weights cost costs distance dist length len time traveltime duration minute \
    minutes mins min seconds secs sec hours km m metres meters miles fare price toll latency delay impedance \
    *kosten *zeit *dauer distanz minuten gewicht entfernung *lange preis cout poids duree temps longueur prix \
    coste costo peso distancia tiempo duracion longitud minutos precio distanza durata tempo lunghezza minuti custo \
    afstand *tijd lengte koszt czas odleglosc вес стоимость расстояние время длина *距离 *距離 *时间 *時間 权重 重み";
const TRIPS: &str = "trips demand flow flows volume amount quantity count passengers vehicles commuters journeys *fahrten \
    nachfrage menge anzahl pendler deplacements demande flux viajes demanda viaggi domanda viagens ritten";
const UNITS: &str = "s h hr hrs hour ms mi ft yd meter metre mile kilometers kilometres sek std eur usd gbp chf jpy";
const LABELS: &str = "line lines linie linien* ligne linea linha lijn linia linje линия 线路 路線 route ruta rota \
    маршрут year years yr *jahr annee ano anno *jaar rok год 年 年份 年度 month day week date datum fecha data дата 日期 \
    日付 ts epoch type typ tipo mode class klasse classe clase category kategorie categorie categoria group cluster \
    level layer zone key index idx label status version rank order seq sequence lanes lane spuren voies carriles cap \
    count flow volume frequency passengers trips similarity probability x y lat lon lng latitude longitude";
/// These make a label even of a name with a cost's word, such as `speed_km_h` or `departure_time`.
const SURE_LABELS: &str = "*stamp zeitstempel horodatage unixtime unixts datetime departure arrival abfahrt* ankunft* \
    capacit* *kapazit* capacidad* kapacit* przepustowosc *容量 емкость вместимость bandwidth throughput *speed \
    *geschwindigkeit vitesse velocidad* velocita snelheid скорость 速度 limit";
const REMARKS: &str = "remark remarks note notes comment comments description name street road bemerkung* kommentar \
    notiz remarque* commentaire* nota notas comentario* opmerking*";
const LAST_WORDS_OF_LABELS: &str = "id osmid code codigo number *nummer numero no nr num номер 编号 番号";
const IDS: &str = "id fid gid oid osmid objectid edgeid linkid rowid";
const ROW_LABELS: &str = "index idx key no nr number row edge link arc x";
const DEGREES: &str = "lat lon lng long latitude longitude latitud breite breitengrad langengrad easting northing \
    широта долгота *纬度 *经度 *緯度 *経度";
const TOTALS: &str = "total totals subtotal sum gesamt* *summe insgesamt totale totaux somme suma somma soma totaal \
    totalt razem итого всего 合计 合計 总计 總計 합계";
const NO_VALUE: &str = "n/a na n.a. #n/a <na> nan nat null (null) none nil \\n - -- – — ?";
const NO_COST: &str = "closed unknown missing tbd";

/// `cost` and nothing more.
pub(crate) fn is_cost_word(name: &str) -> bool {
    is_name_among(COSTS, name)
}

/// `cost`, `Travel time (min)`.
pub(crate) fn suggests_cost(name: &str) -> bool {
    has_word_among(COSTS, name) && !is_surely_a_label(name)
}

/// `time`, `Fahrzeit`, `t0`.
pub(crate) fn suggests_time(name: &str) -> bool {
    is_name_among("t0 tt", name)
        || (has_word_among("*time *zeit *dauer duration minutes duree temps tiempo tempo", name) && suggests_cost(name))
}

/// `trips`, `Demand (veh/h)`; not `demand_id` or `free_flow_time`.
pub(crate) fn suggests_trips(name: &str) -> bool {
    has_word_among(TRIPS, name) && !is_surely_a_label(name) && !suggests_cost(name) && !suggests_nodes(name)
}

fn is_surely_a_label(name: &str) -> bool {
    has_word_among(SURE_LABELS, name) || words(name).last().is_some_and(|last| is_among(LAST_WORDS_OF_LABELS, last))
}

/// `line`, `year`: numbers, but not ones to add up.
pub(crate) fn suggests_label(name: &str) -> bool {
    is_surely_a_label(name) || (has_word_among(LABELS, name) && !suggests_cost(name))
}

/// `Remarks`, `street_name`: free text.
pub(crate) fn suggests_remark(name: &str) -> bool {
    has_word_among(REMARKS, name) && !suggests_cost(name)
}

/// `id`, `LinkID`; not `stop_id`.
pub(crate) fn suggests_id(name: &str) -> bool {
    words(name).last().is_some_and(|last| is_among(IDS, last)) && !has_word_among(NODES, name)
}

/// An id, or `index`, `No.`, `edge`.
pub(crate) fn suggests_row_label(name: &str) -> bool {
    suggests_id(name) || (!name.is_empty() && words(name).iter().all(|word| is_among(ROW_LABELS, word)))
}

/// `node`, `stop_id`, `Depot`.
pub(crate) fn suggests_nodes(name: &str) -> bool {
    has_word_among(NODES, name) || has_word_among(PLACES, name)
}

/// `id`, `Name`: it names something.
pub(crate) fn suggests_names(name: &str) -> bool {
    has_word_among(NAMES, name)
}

/// Whether every word is one that headers are made of, so that `stop_id` is and `Station Road` is not.
pub(super) fn has_only_header_words(name: &str, is_another: impl Fn(&str) -> bool) -> bool {
    let is_known =
        |word: &str| [NODES, PLACES, NAMES, OTHERS, COSTS, LABELS, SURE_LABELS].iter().any(|list| is_among(list, word));
    let words = words(name);
    !words.is_empty() && words.iter().all(|word| is_known(word) || is_another(word))
}

/// `lat1`, `from_lon`.
pub(crate) fn suggests_degrees(name: &str) -> bool {
    has_word_among(DEGREES, name)
}

/// `x1`, `to_y`.
pub(crate) fn suggests_axis(name: &str) -> bool {
    has_word_among("x y", name)
}

/// `km`, `min`, `£`.
pub(crate) fn is_unit(text: &str) -> bool {
    ["$", "€", "£", "¥"].contains(&text) || is_cost_word(text) || is_name_among(UNITS, text)
}

/// `Total` or `Grand total`, and not `Total Garage`.
pub(crate) fn is_total(cell: &str) -> bool {
    suggests_total(cell) && words(cell).iter().all(|word| is_among(TOTALS, word) || is_among("grand row column", word))
}

/// `Remarks` and nothing more.
pub(crate) fn is_remark(name: &str) -> bool {
    is_name_among(REMARKS, name) && !is_name_among("name street road", name)
}

/// `Total km`, `Summe:`.
pub(crate) fn suggests_total(cell: &str) -> bool {
    has_word_among(TOTALS, cell)
}

/// `NA`, `null`: what programs write where there is no value. `Na` is sodium, and `Nan` and `NAN` are places.
pub(crate) fn is_missing_value(cell: &str) -> bool {
    cell.len() <= 6
        && !cell.bytes().any(|byte| byte.is_ascii_digit())
        && !["Na", "Nan", "NAN", "Nat", "NAT", "nat"].contains(&cell)
        && is_among(NO_VALUE, &cell.to_lowercase())
}

/// `n/a`, `closed`: what people put where there is no cost.
pub(crate) fn suggests_no_value(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    is_among(NO_VALUE, &cell) || is_among(NO_COST, &cell)
}
