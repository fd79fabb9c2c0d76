//! The rows of an edge list that may be no edges.

use crate::support::{assert_clean, assert_readings, assert_refused, read, resaved};

#[test]
fn a_marked_row_that_fits_under_a_header_is_an_edge() {
    assert_clean(&resaved("from,to,w\n#1,B,1\n# a note\n# B,C,9\nB,C,1\n"), "", "#1>B:1 B>C:1");
    assert_clean(&["from\tto\tw\n%a\t#b\t1\n#b\t#c\t2"], "", "%a>#b:1 #b>#c:2");
    assert_clean(&["from,to\n#rust,#c\nB,#c"], "", "#rust>#c:1 B>#c:1");
    assert_clean(&["# from,to,cost\n# roads\nb,c,2", "#my graph\nb c 2", "#from,to,cost\nb,c,2"], "", "b>c:2");
    assert_clean(&["#my graph\nb c\nc b"], "", "b>c:1 c>b:1");
    assert_readings("#12,b,1\nb,c,2", "", "line 1: this could be a comment", &["#12>b:1 b>c:2", "b>c:2"]);
    assert_readings("from,to,w\nb,c,2\n#b,c,1", "", "line 3: this could be a comment", &["b>c:2 #b>c:1", "b>c:2"]);
}

#[test]
fn totals_units_and_remarks_are_no_edges() {
    let files = [
        "from,to,km\nA,B,3\nB,C,4\nTotal,,7",
        "von;nach;km\nA;B;3\nZwischensumme;;3\nB;C;4\n;GESAMT:;7\n",
        "from,to,km\nA,B,3\nB,C,4\n,,7",
        "from,to,km\nA,B,3\nB,C,4\nYhteensä,,7\nSource: the council",
        "from,to,km\nA,B,3\nB,C,4\nTotal,all,7",
        "from to km\nA B 3\nB C 4\nTotal 7",
        "from,to,length\n,,km\nA,B,3\nB,C,4",
        "Halte,Suivante,Effort\n,,kJ\nA,B,3\nB,C,4",
        "from,to,length\n-,-,[km]\nA,B,3\nB,C,4",
        "from,to,km\nA,B,3,closed on Sundays\nB,C,4",
        "A,B,3\nB,C,4,new",
        "```csv\nfrom,to,km\nA,B,３\nB,C,4\n```",
    ];
    files.into_iter().for_each(|file| assert_clean(&resaved(file), "", "A>B:3 B>C:4"));
    assert_clean(&["from,to,km\nA,B,3\nB,C,4\nTotal,A,5"], "", "A>B:3 B>C:4 Total>A:5");
    assert_refused("from,to,km\nA,B,3\nB,C,4\nC,,7", "", "line 4: the target");
    assert_refused("from,to\nParis, FR,Lyon\nLyon,Nice", "", "3 cells where the table has 2");
}

#[test]
fn a_total_is_found_below_a_long_list() {
    let rows: String = (0..30_000).map(|node| format!("{node},{},2\n", node + 1)).collect();
    let graph = read(format!("from,to,km\n{rows}Total,450015000,60000\n"), "").unwrap();
    assert_eq!((graph.nodes(), graph.as_graph().edges()), (30_001, 30_000));
    assert!(graph.notes().concat().contains("line 30002"));
}
