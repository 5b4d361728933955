// @ts-check
// Written by `make format` from Python's messages. Do not edit.

/** @typedef {Array<Array<number>>} Words */

/** @typedef {"" | "embedding" | "code" | "stopped" | "resume"} Until */

/**
 * A command applies at a step. With `solve`, f is then solved again.
 * @typedef {object} Edit
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 */

/**
 * @typedef {object} PlainCommand
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"code step" | "refine" | "add class" | "undo" | "redo" | "save" | "export" | "link"} type
 */

/**
 * @typedef {object} ClassCommand
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"pin" | "remove class"} type
 * @property {number} label
 */

/**
 * @typedef {object} MoveCommand
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"move"} type
 * @property {number} label
 * @property {Array<Array<number>>} words
 */

/**
 * @typedef {object} BrushCommand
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
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"open"} type
 * @property {string} bytes
 */

/**
 * @typedef {object} PdfCommand
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"pdf"} type
 * @property {string} svg
 */

/**
 * @typedef {object} SettingsCommand
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"settings"} type
 * @property {Record<string, unknown>} values
 */

/**
 * How the user has chosen to look at a step. `web/core/part.js` describes these.
 * @typedef {object} LookMessage
 * @property {string} show
 * @property {boolean} duals
 * @property {boolean} bend
 * @property {boolean} revealed
 * @property {string} panel
 */

/**
 * Add the step on show to the user's lesson.
 * @typedef {object} SlideCommand
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean} solve
 * @property {"slide"} type
 * @property {LookMessage} look
 * @property {boolean} showsMaths
 */

/** @typedef {PlainCommand | ClassCommand | MoveCommand | BrushCommand | RenameCommand | OpenCommand | PdfCommand | SettingsCommand | SlideCommand} Command */

/**
 * What the user did, the newest step that the browser has, its cursor, and what it wants.
 * @typedef {object} Request
 * @property {Array<Command>} commands
 * @property {string | null} view
 * @property {number | null} have
 * @property {number | null} branch
 * @property {number | null} node
 * @property {boolean | "embedding"} solve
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
 * What a lesson, a presentation or a notebook asks. `hidden` names parts by `data-part`.
 * @typedef {object} ModeMessage
 * @property {Array<string>} hidden
 * @property {boolean} isLesson
 * @property {boolean} presenting
 * @property {boolean} resolves
 * @property {boolean} showsMaths
 * @property {boolean} inNotebook
 * @property {LookMessage | null} look
 */

/**
 * @typedef {object} ChoiceMessage
 * @property {string | number | boolean} value
 * @property {string} title
 */

/**
 * A setting, for a host that has no Streamlit to draw it. `chosen` is a place in `choices`.
 * @typedef {object} ControlMessage
 * @property {string} name
 * @property {string} label
 * @property {string} help
 * @property {"switch" | "list" | "slider"} kind
 * @property {Array<ChoiceMessage>} choices
 * @property {number} chosen
 */

/**
 * Whatever the browser lacks. A browser that has nothing of this view also gets the `setup`.
 * @typedef {object} Reply
 * @property {Array<FieldInfo>} fields
 * @property {string} samples
 * @property {string} layout
 * @property {string} view
 * @property {SetupMessage} [setup]
 * @property {Cursor} cursor
 * @property {Array<StepMessage>} nodes
 * @property {Array<BranchMessage>} branches
 * @property {Array<StageEvent>} events
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 */

/**
 * A run that was solved beforehand. It opens at the reply's cursor.
 *
 * Later steps are held back until they are asked for, and so is the `refined` branch.
 * @typedef {object} RecordedRun
 * @property {Reply} reply
 * @property {number | null} refined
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
 * For the map itself, or to keep it as a slide with these classes `chosen`.
 * @typedef {object} MapRequest
 * @property {"chart" | "slide"} type
 * @property {Array<number>} [chosen]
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
 * `fit` changes when the other words do. Lesson files hold this message, with an empty `answers`.
 * @typedef {object} UnseenMessage
 * @property {string} fit
 * @property {string} [answers]
 * @property {Array<UnseenClass>} classes
 * @property {Array<UnseenRow>} rows
 * @property {number} target
 * @property {string} caption
 */

/**
 * @typedef {object} WordDrop
 * @property {string} fit
 * @property {Array<number>} at
 */

/**
 * In HTML. A poll has no right `answer`.
 * @typedef {object} QuestionMessage
 * @property {string} text
 * @property {Array<string>} choices
 * @property {number | null} answer
 */

/**
 * The words beside a scene. `caption` and `title` are plain text, and the rest is HTML.
 *
 * An exercise has a `task`, and its scene gives the explanation. A slide brings its own.
 * @typedef {object} CardMessage
 * @property {string} caption
 * @property {string} title
 * @property {string} notes
 * @property {QuestionMessage | null} question
 * @property {string} task
 * @property {string} explanation
 * @property {string} formula
 */

/**
 * What an exercise says of one state of its scene, in HTML. Either part can be empty.
 * @typedef {object} Feedback
 * @property {string} finding
 * @property {string} advice
 */

/**
 * @typedef {object} BitState
 * @property {"right" | "tie" | "wrong"} tone
 * @property {string} decoded
 * @property {Feedback} verdict
 */

/**
 * The first word is sent. A state's place has a binary 1 for each flipped bit.
 * @typedef {object} BitsScene
 * @property {"bits"} kind
 * @property {Array<Array<number>>} words
 * @property {Array<ClassStyle>} classes
 * @property {string} caption
 * @property {Array<BitState>} states
 * @property {number} demonstration
 */

/**
 * Each distance that fails has a finding, in which the browser fills in `{excess}`.
 * @typedef {object} LemmaScene
 * @property {"lemma"} kind
 * @property {Record<string, string>} findings
 * @property {string} demonstration
 */

/**
 * By their ids, the steps that have a verdict, and those that hide other parts than usual.
 * @typedef {object} Judgements
 * @property {Record<string, Feedback>} verdicts
 * @property {Record<string, Array<string>>} hidden
 */

/**
 * A run of an exported course.
 * @typedef {object} JudgedRun
 * @property {Reply} reply
 * @property {number | null} refined
 * @property {Record<string, Feedback>} verdicts
 * @property {Record<string, Array<string>>} hidden
 */

/**
 * The task of dragging two words together. The browser fills in its own measurements.
 * @typedef {object} BandMessage
 * @property {Feedback} verdict
 * @property {Array<Array<number>>} demonstration
 */

/**
 * `runs` names a part of the course for each choice of the `control`, or just one.
 *
 * A demonstration takes the `choice`, if there is one. Otherwise it plays, up to any `column`.
 * @typedef {object} StageScene
 * @property {"stage"} kind
 * @property {ModeMessage} mode
 * @property {ControlMessage | null} control
 * @property {Array<string>} runs
 * @property {number | null} choice
 * @property {string} pace
 * @property {number | null} column
 * @property {BandMessage | null} band
 */

/**
 * @typedef {object} MapScene
 * @property {"map"} kind
 * @property {MapMessage} chart
 * @property {Array<number>} chosen
 */

/**
 * The map with the new word `at` one place.
 *
 * `rows` is packed. It has three int16 for each row: its place in thousandths, and its winner.
 * @typedef {object} SolvedPlace
 * @property {Array<number>} at
 * @property {string} rows
 * @property {string} headline
 */

/**
 * It opens at the first place. An exercise has a verdict for each, and shows the second.
 * @typedef {object} UnseenScene
 * @property {"unseen"} kind
 * @property {UnseenMessage} chart
 * @property {Array<SolvedPlace>} places
 * @property {Array<Feedback>} verdicts
 */

/** @typedef {BitsScene | LemmaScene | StageScene | MapScene | UnseenScene} SceneMessage */

/**
 * Progress is kept under its `key`. `link` is its address, and `scene` names a part.
 *
 * If a slide `plays`, going forward first plays its run.
 * @typedef {object} PageMessage
 * @property {string} key
 * @property {string} link
 * @property {string} tab
 * @property {CardMessage} card
 * @property {string} scene
 * @property {boolean} plays
 */

/**
 * @typedef {object} ReferenceMessage
 * @property {string} link
 * @property {string} tab
 * @property {string} html
 */

/**
 * @typedef {object} CourseMessage
 * @property {string} id
 * @property {string} title
 * @property {string} lead
 * @property {Array<PageMessage>} pages
 * @property {Array<ReferenceMessage>} references
 */

/**
 * A slide's card in the app. The browser sends back the place of a choice.
 * @typedef {object} SlideState
 * @property {CardMessage} card
 * @property {number | null} prediction
 * @property {boolean} isRevealed
 * @property {boolean} presenting
 */

export {};
