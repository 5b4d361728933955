// @ts-check
// Written by `make format` from stage/messages.py. Do not edit.

/** @typedef {Array<Array<number>>} Words */

/** @typedef {"" | "embedding" | "code" | "stopped" | "resume"} Until */

/**
 * Commands are numbered, and apply at a step. With `solve`, f is then solved again.
 * @typedef {object} Edit
 * @property {number} number
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 */

/**
 * @typedef {object} PlainCommand
 * @property {number} number
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"code step" | "refine" | "add class" | "undo" | "redo" | "save" | "export" | "link"} type
 */

/**
 * @typedef {object} ClassCommand
 * @property {number} number
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"pin" | "remove class"} type
 * @property {number} label
 */

/**
 * @typedef {object} MoveCommand
 * @property {number} number
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"move"} type
 * @property {number} label
 * @property {Array<Array<number>>} words
 */

/**
 * @typedef {object} BrushCommand
 * @property {number} number
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"paint" | "erase"} type
 * @property {number} label
 * @property {Array<Array<number>>} points
 * @property {Array<number>} radii
 */

/**
 * @typedef {object} RenameCommand
 * @property {number} number
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"rename"} type
 * @property {number} label
 * @property {string} name
 */

/**
 * A scene file, with one character for each byte.
 * @typedef {object} OpenCommand
 * @property {number} number
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"open"} type
 * @property {string} bytes
 */

/**
 * @typedef {object} PdfCommand
 * @property {number} number
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"pdf"} type
 * @property {string} svg
 */

/**
 * @typedef {object} SettingsCommand
 * @property {number} number
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"settings"} type
 * @property {Record<string, unknown>} values
 */

/** @typedef {PlainCommand | ClassCommand | MoveCommand | BrushCommand | RenameCommand | OpenCommand | PdfCommand | SettingsCommand} Command */

/**
 * What the browser has: the newest step of a view, and the last event. Also what it wants.
 * @typedef {object} Holdings
 * @property {string | null} session
 * @property {string | null} view
 * @property {number | null} have
 * @property {number} seen
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean | "embedding"} solve
 */

/**
 * It repeats every command that has not been answered.
 * @typedef {object} Request
 * @property {string | null} session
 * @property {string | null} view
 * @property {number | null} have
 * @property {number} seen
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean | "embedding"} solve
 * @property {string} client
 * @property {number} number
 * @property {Array<Command>} commands
 */

/**
 * With a `pace`, the way is played and not jumped. It may end at a `column`.
 * @typedef {object} GotoEvent
 * @property {"goto"} type
 * @property {number} branch
 * @property {number | null} node
 * @property {Until} until
 * @property {string} [pace]
 * @property {number | null} [column]
 */

/**
 * @typedef {object} NoticeEvent
 * @property {"message"} type
 * @property {string} text
 */

/**
 * The query that opens the step on show, or null if no link can.
 * @typedef {object} LinkEvent
 * @property {"link"} type
 * @property {string | null} query
 */

/**
 * A download, in base64.
 * @typedef {object} FileEvent
 * @property {"file"} type
 * @property {string} name
 * @property {string} content
 */

/**
 * @typedef {object} SelectEvent
 * @property {"select"} type
 * @property {number} label
 */

/** @typedef {GotoEvent | NoticeEvent | LinkEvent | FileEvent | SelectEvent} StageEvent */

/**
 * It is sent again until a request says that it was seen.
 * @typedef {object} NumberedEvent
 * @property {number} id
 * @property {StageEvent} event
 */

/**
 * On the grid, a field's values are whole multiples of its `unit`.
 * @typedef {object} FieldInfo
 * @property {number} id
 * @property {number} unit
 * @property {string} name
 */

/**
 * `samples` is deflated. For each field it has float32 on the rows, then int16 on the grid.
 * @typedef {object} Fields
 * @property {Array<FieldInfo>} fields
 * @property {string} samples
 */

/**
 * The hypothesis that a search found. `duals` and `targets` are packed, one byte a row.
 * @typedef {object} Evidence
 * @property {number} field
 * @property {Array<number>} direction
 * @property {number} edge
 * @property {string} duals
 * @property {string} targets
 * @property {number} weighted
 */

/**
 * The heaviest of the `count` weak learners of a model whose fields are f's coordinates.
 * @typedef {object} Terms
 * @property {Array<number>} fields
 * @property {string} weights
 * @property {number} count
 */

/**
 * f is the sum of the `fields`, each times its row of the packed `weights`.
 * @typedef {object} StepMessage
 * @property {number} id
 * @property {number | null} parent
 * @property {string} kind
 * @property {string} edit
 * @property {number} round
 * @property {number} column
 * @property {Array<number>} pins
 * @property {string | null} reason
 * @property {Array<number>} objective
 * @property {Array<Array<number>>} code
 * @property {Array<number>} fields
 * @property {string} weights
 * @property {string} sentence
 * @property {Evidence} [evidence]
 * @property {Terms} [terms]
 * @property {number | null} bound
 * @property {number | null} smoothing
 */

/**
 * A branch that is `done` will get no more steps, whether or not its solver has stopped.
 * @typedef {object} BranchMessage
 * @property {number} id
 * @property {string} label
 * @property {number} tip
 * @property {boolean} done
 * @property {string} error
 */

/**
 * @typedef {object} ClassStyle
 * @property {string} name
 * @property {string} colour
 * @property {string} marker
 */

/**
 * @typedef {object} Box
 * @property {Array<number>} low
 * @property {Array<number>} high
 */

/**
 * A model that is no step of the run.
 * @typedef {object} ModelMessage
 * @property {Array<FieldInfo>} fields
 * @property {string} samples
 * @property {Array<Array<number>>} code
 * @property {string} weights
 */

/**
 * Packed, with an item for each preference. `cost` has one for each group of them.
 * @typedef {object} PreferenceArrays
 * @property {string} row
 * @property {string} better
 * @property {string} worse
 * @property {string} group
 * @property {string} margin
 * @property {string} cost
 */

/**
 * Figure 2's generator. A centre's coordinates stay within the `range`.
 * @typedef {object} ToyMessage
 * @property {Array<Array<number>>} centres
 * @property {Array<number>} missing
 * @property {number} radius
 * @property {Array<number>} range
 */

/**
 * What is fixed for a run. `labels`, `heldOut`, `costs` and `positions` are packed.
 * @typedef {object} SetupMessage
 * @property {Array<ClassStyle>} classes
 * @property {string} labels
 * @property {string} heldOut
 * @property {string} costs
 * @property {string} positions
 * @property {Box} box
 * @property {Box} focus
 * @property {Array<number>} units
 * @property {Array<number>} grid
 * @property {Array<string>} titles
 * @property {string} note
 * @property {number} length
 * @property {string} distance
 * @property {string} norm
 * @property {number} penalty
 * @property {number} tolerance
 * @property {string} caption
 * @property {Array<Array<number>> | null} codeAxes
 * @property {boolean} paintable
 * @property {boolean} canLearn
 * @property {boolean} learnCode
 * @property {boolean} rescales
 * @property {Array<Array<number | null>>} [grades]
 * @property {PreferenceArrays} [preferences]
 * @property {ToyMessage} [toy]
 * @property {ModelMessage} [ungraded]
 * @property {Record<string, number | null>} [bayes]
 */

/**
 * @typedef {object} Cursor
 * @property {number} branch
 * @property {number} node
 */

/**
 * What a lesson or a presentation asks. `hidden` names parts by their `data-part`.
 * @typedef {object} ModeMessage
 * @property {Array<string>} hidden
 * @property {boolean} isLesson
 * @property {boolean} presenting
 * @property {boolean} resolves
 * @property {boolean} showsMaths
 */

/**
 * Whatever the browser lacks. A browser that has nothing of this view also gets the `setup`.
 * @typedef {object} Reply
 * @property {Array<FieldInfo>} fields
 * @property {string} samples
 * @property {string} session
 * @property {string} layout
 * @property {string} view
 * @property {SetupMessage} [setup]
 * @property {Cursor} cursor
 * @property {Array<StepMessage>} nodes
 * @property {Array<BranchMessage>} branches
 * @property {Array<NumberedEvent>} events
 * @property {string | null} client
 * @property {number} answers
 * @property {number} commandsDone
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {ModeMessage} [mode]
 */

/**
 * A lesson sets the distance in the picture of Lemma 1, once for each `order`.
 * @typedef {object} LemmaOrder
 * @property {string} order
 * @property {string} distance
 */

/**
 * `excess` is how far g rises above a chord, if the browser has found such a chord.
 * @typedef {object} LemmaReport
 * @property {string} order
 * @property {string} distance
 * @property {number | null} excess
 */

/**
 * `count` of its rows were held out, and `right` of those got one of their own classes.
 *
 * `support` is for it and the class that is `nearest` on the map.
 * @typedef {object} MapClass
 * @property {string} name
 * @property {string} colour
 * @property {string} marker
 * @property {Array<number>} word
 * @property {number} count
 * @property {number} right
 * @property {number} nearest
 * @property {number} support
 * @property {Array<string>} traits
 * @property {Array<string>} usual
 */

/**
 * Two confused classes. `counts` are the first's rows taken for the second, and back.
 * @typedef {object} MapLink
 * @property {Array<number>} classes
 * @property {Array<number>} counts
 * @property {number} support
 * @property {boolean} torn
 */

/**
 * A training row. Only images have their `cells`.
 * @typedef {object} MapNeighbour
 * @property {string} name
 * @property {Array<number>} own
 * @property {Array<number | string | null>} cells
 */

/**
 * `miss` is how far its own class's score lies below the top. `tipped` are columns.
 * @typedef {object} MapRow
 * @property {string} name
 * @property {Array<number | string | null>} ids
 * @property {Array<number | string | null>} cells
 * @property {Array<number>} at
 * @property {boolean} drawn
 * @property {Array<number>} own
 * @property {number} predicted
 * @property {number} rival
 * @property {number} miss
 * @property {Array<number>} tipped
 * @property {Array<number>} shares
 * @property {Array<MapNeighbour>} nearest
 */

/**
 * The map of the classes. `order` is that of the confusion matrix, and `side` an image's.
 * @typedef {object} MapMessage
 * @property {string} id
 * @property {Array<MapClass>} classes
 * @property {Array<MapLink>} links
 * @property {Array<number>} order
 * @property {Array<MapRow>} rows
 * @property {Array<string>} idColumns
 * @property {Array<string>} columns
 * @property {number} side
 * @property {number} holds
 * @property {Array<string>} trust
 * @property {string} caption
 */

/**
 * @typedef {object} UnseenRow
 * @property {Array<number>} at
 * @property {Array<number>} own
 * @property {number} predicted
 */

/**
 * @typedef {object} UnseenClass
 * @property {string} name
 * @property {string} colour
 * @property {string} marker
 * @property {Array<number>} word
 * @property {number} count
 * @property {boolean} isUnseen
 */

/**
 * A map on which the word of the class `target`, which has no rows, can be dragged.
 *
 * `fit` changes when the other words do. `answers` is the last drop that it takes into account.
 * @typedef {object} UnseenMessage
 * @property {string} fit
 * @property {string} answers
 * @property {Array<UnseenClass>} classes
 * @property {Array<UnseenRow>} rows
 * @property {number} target
 * @property {string} caption
 */

/**
 * @typedef {object} WordDrop
 * @property {string} id
 * @property {string} fit
 * @property {Array<number>} at
 */

export {};
