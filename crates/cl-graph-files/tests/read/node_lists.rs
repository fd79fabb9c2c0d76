//! Lists of a graph's nodes.

use cl_graph_files::{Result, read_nodes};

use crate::support::{options, read, resaved};

const NAMED: &str = "from;to\nHarbour;Mill Lane\nMill Lane;Paris, FR\nParis, FR;#1\n#1;Mill";
const NUMBERED: &str = "p sp 900 0";

fn nodes(graph: &str, list: impl AsRef<[u8]>, settings: &str) -> Result<Vec<usize>> {
    read_nodes(list.as_ref(), read(graph, "").unwrap().names(), &options(settings))
}

#[test]
fn a_list_may_have_a_header_and_further_columns() {
    let named = [
        "Mill Lane\nHarbour\n",
        "# depots\nmill lane\n\n\"HARBOUR\"\n",
        "Haltestelle\nMill Lane\nHarbour\n",
        "Our depots,\n,\nname,staff\nMill Lane,4\nHarbour,5\nTotal,9\n",
        "Nr;Lieu;Remarque\n1;Mill Lane;\n2;Harbour;neuf\n",
        "Mill Lane\t4\nHarbour\t5\n",
        "Mill Lane,\nHarbour,\n",
        "stop,area\n,ha\nMill Lane,4\nHarbour,5\n",
        ",0\n0,Mill Lane\n1,Harbour\n",
    ];
    for list in named.into_iter().flat_map(resaved) {
        assert_eq!(
            nodes(NAMED, &list, "").map_err(|error| error.to_string()),
            Ok(vec![1, 0]),
            "{}",
            String::from_utf8_lossy(&list)
        );
    }
    assert_eq!(nodes(NAMED, "Paris, FR\n\"Paris, FR\"\n#1", "").unwrap(), [2, 2, 3]);
    for list in [
        "2.0\n1.0",
        "Quartier\n2\n1",
        "zone,jobs\n2,500\n1,300",
        "jobs,node_id\n500,2\n300,1",
        ",id\n0,2\n1,1",
        "2 0.5\n1 0.25",
    ] {
        assert_eq!(nodes(NUMBERED, list, "").map_err(|error| error.to_string()), Ok(vec![1, 0]), "{list}");
    }
}

#[test]
fn a_name_that_is_no_node_is_never_passed_over() {
    let cases = [
        (NAMED, "Harbor\nMill Lane", r#"line 1: there is no node "Harbor"; did you mean "Harbour"?"#),
        (NAMED, "Mill Road", r#"no node "Mill Road""#),
        (NAMED, "name\nHarbor\nMill Lane", r#"line 2: there is no node "Harbor""#),
        (NAMED, "name\n", "lists no nodes"),
        (NUMBERED, "901\n2", r#"line 1: there is no node "901""#),
        (NUMBERED, "node,jobs\n901,5\n902,6", r#"line 2: there is no node "901""#),
        (NUMBERED, "2,500\n1,300", "pass list_column=1 or list_column=2"),
    ];
    for (graph, list, cause) in cases {
        let message = nodes(graph, list, "").unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(nodes(NUMBERED, "2,500\n1,300", "list_column=2").unwrap(), [499, 299]);
    assert_eq!(nodes(NAMED, "Pysäkki\nHarbour", "list_column=Pysäkki").unwrap(), [0]);
}
