// The data that payload.py writes into the page, and its types.
//
// The page may hold only some of the graph's states. In every script, a `state` is an index into
// the columns of `data.states`, and not the state's id in the graph. A `spot` is one cell or node
// of the map. A `layer` stands for a state's values on the axes that do not give its spot.

import { byId } from "./dom.js";

/** @import { Chart } from "./roads.js" */

/**
 * @typedef {object} Payload
 * @property {string[]} remarks The sentences under the title.
 * @property {string[]} caveats The sentences that say what the page leaves out.
 * @property {string} blank What to say of a state that has no distance, such as "unreachable".
 * @property {boolean} isCut Whether the user asked for only some of the states.
 * @property {boolean} isPartial Whether the graph has states that were never expanded.
 * @property {string} spoiled What to say of a state whose distance is -Infinity.
 * @property {boolean} isBottleneck Whether a route costs as much as its most expensive move.
 * @property {number | null} cost The cost of the best route, if there is one.
 * @property {number} nearest The lowest finite distance that is shown.
 * @property {number} farthest The largest distance that is shown.
 * @property {number} focus The state to select first.
 * @property {boolean} inPhases Whether the route goes through its layers one by one.
 * @property {boolean} aboutDistances Whether the answer is about distances, and not about a route.
 * @property {boolean} aboutAllBest Whether the answer is about all best routes, and not about one.
 * @property {Axis[]} axes
 * @property {string[]} moves The names of the moves.
 * @property {StateColumns} states
 * @property {EdgeColumns} edges
 * @property {RefusedColumns} refused
 * @property {RouteColumns} route
 * @property {Theirs | null} theirs Another program's route, if one is compared with ours.
 * @property {[number, Mark[]][] | null} wayMarks The events of some ways, each by the first state
 *   that has that way. It is null if the problem has no events.
 * @property {[string, SymbolStyle][]} symbols
 * @property {string[]} ramp The colours of distances, from near to far.
 * @property {Looks | null} looks
 * @property {Grid} [grid] A page has a grid, a chart or neither.
 * @property {Chart} [chart]
 * @property {number[]} [spots] The spot of each state on the grid or the chart.
 */

/**
 * @typedef {object} Axis
 * @property {string} name It is empty for an explored graph, whose only axis holds whole labels.
 * @property {string[]} texts The values that occur.
 * @property {number[]} of The value of each state, as an index into `texts`.
 * @property {"spot" | "layer" | "arrival"} role What the axis tells of a state. An arrival is the
 *   node from which the state was entered.
 */

/** @typedef {0 | 1} Flag */

/**
 * @typedef {object} StateColumns
 * @property {number[]} id
 * @property {number[]} distance The cost from the start, or Infinity if the state is not reached.
 * @property {number[] | null} onward The cost to a goal, or Infinity. A partial graph has none.
 * @property {number[]} layer
 * @property {number[]} before The previous state on a cheapest path from the start, or -1.
 * @property {number[]} after The next state on a cheapest path to a goal, or -1.
 * @property {Flag[]} start
 * @property {Flag[]} goal
 * @property {Flag[]} starred Whether the map marks the state as a goal.
 * @property {Flag[]} arrived Whether the state holds the node from which it was entered.
 * @property {Flag[]} best Whether the state is on some best route.
 * @property {Flag[]} outside Whether the state is outside the cut.
 * @property {Flag[]} unexpanded
 * @property {Flag[]} unproven Whether the distance is only an upper bound.
 * @property {Flag[]} explained Whether `Payload.refused` has all of the state's refused moves.
 * @property {string[]} [estimate] What a heuristic says of an unexpanded state.
 * @property {number[]} [dominator] The state that beats an unexpanded one, or -1.
 * @property {number[]} [cutIn] How many edges into the state were cut away.
 * @property {number[]} [cutOut] How many edges out of the state were cut away.
 */

/**
 * @typedef {object} EdgeColumns One for each move. Of parallel moves, the cheapest comes first.
 * @property {number[]} source It ascends.
 * @property {number[]} target
 * @property {number[]} cost
 * @property {number[]} move An index into `Payload.moves`.
 * @property {Flag[]} tight Whether the edge ends a cheapest path to its target.
 * @property {number[]} loss How much more the way on to a goal costs if it begins with the edge.
 *   It is Infinity if no goal can be reached after the edge, and NaN if that cannot be said.
 * @property {number[] | null} link On a network, the link that the edge follows.
 */

/** @typedef {{texts: string[], of: number[]}} TextColumn Distinct texts, and the index of each. */

/**
 * @typedef {object} RefusedColumns The moves that do not exist.
 * @property {number[]} source
 * @property {number[]} spot Where the move would lead, if that is on the map.
 * @property {TextColumn} name
 * @property {TextColumn} reason
 * @property {string} unknown What to say of a state that is not `explained`.
 */

/**
 * @typedef {object} RouteColumns
 * @property {number[]} states The state at each step. It is empty if there is no route.
 * @property {number[]} totals The cost so far at each step.
 * @property {number[]} moves The move out of each step, as an index into `Payload.moves`.
 * @property {number[]} costs The cost of the move out of each step.
 * @property {number[] | null} links On a network, the link of the move out of each step.
 * @property {Mark[]} marks
 */

/**
 * @typedef {object} Theirs
 * @property {RouteColumns} route Their route, for as long as it is legal.
 * @property {number[]} steps Their own number for each step of that. An unlisted move keeps it.
 * @property {number[]} unfollowed The spot of each of their entries after that.
 * @property {string} verdict
 * @property {boolean} isRight
 * @property {boolean} isLegal
 * @property {Fault | null} fault
 */

/**
 * @typedef {object} Fault Where their route first loses, or becomes illegal.
 * @property {number} step Their own number for the entry that is wrong.
 * @property {number} spot The spot of that entry.
 * @property {number} state The state from which the wrong move is made, or else the wrong end.
 * @property {number} position The step of `Theirs.route` that is in that state.
 * @property {boolean} isMove Whether a move from that state is wrong, and not the state itself.
 */

/**
 * @typedef {object} Mark An event on a cell, such as a key that is collected.
 * @property {number} row
 * @property {number} col
 * @property {string} symbol
 * @property {string} text
 * @property {number | null} step The step at which it happens, if that is known.
 */

/**
 * @typedef {object} SymbolStyle How a symbol of a board is drawn.
 * @property {string} name
 * @property {boolean} wall
 * @property {boolean} bare Whether it is plain floor, on which nothing is written.
 * @property {string | null} token The colour of the disc under the symbol, if it has one.
 */

/** @typedef {(string | string[])[]} Board Rows of symbols. In a string, each character is one. */

/**
 * @typedef {object} Looks
 * @property {Board[]} boards
 * @property {number[]} of The look of each state, as an index into `boards`, or -1.
 * @property {boolean} onGrid Whether the boards have the grid's shape, and so are drawn on the map.
 */

/**
 * @typedef {object} Grid
 * @property {[number, number]} shape The numbers of rows and columns.
 * @property {[string, string]} names The names of the axes that go down and across.
 * @property {[string[], string[]]} rulers The labels of the rows and of the columns.
 * @property {Board | null} board The input's grid, if the states are on it.
 */

export const data = await unpack(byId("data").textContent);
// JSON holds only finite numbers, so others come as text.
data.edges.loss = data.edges.loss.map(Number);
data.states.distance = data.states.distance.map(Number);
data.states.onward &&= data.states.onward.map(Number);

/**
 * Decode JSON that was compressed with zlib and then written in base64.
 * @param {string} base64
 * @returns {Promise<Payload>}
 */
function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(json).json();
}
