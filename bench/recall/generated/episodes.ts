// Model-written and model-labelled. Two friends take turns within an episode, and its first speaker is given.

interface Episode {
  opener: "Nadia" | "Tom";
  turns: string[];
}

export const EPISODES = {
  kiln: {
    opener: "Nadia",
    turns: [
      "Tom, I finally signed up for that pottery course at the community hall. The first evening was last Tuesday and I came home covered in clay.",
      "That sounds like so much fun! Did you manage to make anything you could keep?",
      "A lopsided bowl with a blue glaze. It holds my keys by the front door now, and I smile whenever I walk past it.",
    ],
  },
  dog: {
    opener: "Tom",
    turns: [
      "Big news from our house: we drove to the shelter on Saturday and came back with a three-year-old greyhound who is afraid of the stairs.",
      "Oh, how lovely! I have always wanted a dog. What are you calling him?",
      "Biscuit, because he stole one off the table within ten minutes. The kids are completely in love with him already.",
    ],
  },
  job: {
    opener: "Nadia",
    turns: [
      "I handed in my notice at the bank yesterday. Nine years, and it took one short email. I am nervous but mostly relieved.",
      "Wow, Nadia, that is a huge step. What made you decide to leave the job after so long?",
      "The night shifts at quarter's end wore me down, and I kept missing my daughter's bedtime. I want to retrain as a maths teacher.",
    ],
  },
  race: {
    opener: "Tom",
    turns: [
      "I ran the half marathon in Leeds two weekends ago, raising money for the hospice that looked after my dad. My legs still have not forgiven me.",
      "That is such a good cause, well done you. How did it go in the end?",
      "Two hours and six minutes, and we collected nearly nine hundred pounds. I cried a little at the finish line.",
    ],
  },
  trip: {
    opener: "Nadia",
    turns: [
      "We just got back from Lisbon. Five days of hills, trams and custard tarts, and my sister came along, which made it even better.",
      "I am so jealous! What was the best part of the trip?",
      "An evening of fado in a tiny cellar. Nobody spoke for an hour, and the singer must have been eighty years old.",
    ],
  },
  knee: {
    opener: "Tom",
    turns: [
      "Bit of a rough week. I slipped on the wet steps outside the library and twisted my knee, so the doctor has me on crutches until March.",
      "Oh no, Tom, you poor thing. How are you filling the time while you are stuck at home?",
      "I dug out my grandfather's chess set and I play online every night. I lose a lot, but it keeps my mind off things.",
    ],
  },
  book: {
    opener: "Tom",
    turns: [
      "I need something to get lost in on the train. Have you read any good books lately that you would recommend?",
      "The Salt Orchard, without a doubt. It follows three sisters on an island farm, and I finished it in two sittings.",
    ],
  },
  garden: {
    opener: "Nadia",
    turns: [
      "After two years on the waiting list the council gave me an allotment! It is all brambles for now, but I spent Sunday digging and loved it.",
      "Brilliant. What are you hoping to grow there?",
      "Runner beans, beetroot and a whole row of dahlias, the same dark red ones my mother had by her kitchen window.",
    ],
  },
  band: {
    opener: "Tom",
    turns: [
      "Some old school friends and I have started rehearsing in a garage on Thursdays. I am on bass, which I had not touched since I was twenty.",
      "I had no idea you were musical! Will there be a concert I can come to?",
      "We are booked for the harbour festival on the ninth of June, a twenty-minute slot just before the raffle.",
    ],
  },
  move: {
    opener: "Nadia",
    turns: [
      "I was telling my daughter about growing up in Tunis. We left when I was twelve, and I still miss the smell of jasmine in the evenings.",
      "That must have been hard at that age. Do you have anything left from back then?",
      "Only a silver bracelet that my grandmother pressed into my hand at the airport. To me it stands for courage, and I wear it to every interview.",
    ],
  },
  car: {
    opener: "Tom",
    turns: [
      "The old Volvo finally died on the ring road, so last month we bought a second-hand electric van. It is bright yellow and the neighbours hate it.",
      "Ha, at least you will never lose it in a car park. Any plans for it?",
      "I am building a bed and a tiny kitchen into the back, so that we can tour the Scottish coast in August.",
    ],
  },
  meals: {
    opener: "Nadia",
    turns: [
      "I have started helping at the food bank on Friday mornings. It is mostly sorting tins, but the people there are wonderful.",
      "Good for you. I keep meaning to volunteer somewhere. How did you get into it?",
      "My neighbour Ruth dragged me along after her husband passed away. She said that she needed company, and now I would not miss it.",
    ],
  },
  swim: {
    opener: "Tom",
    turns: [
      "You always seem so calm, even with everything going on. What do you do to handle stress?",
      "Cold water, honestly. I get into the lake at seven most mornings, and afterwards nothing seems like much of a problem.",
    ],
  },
  son: {
    opener: "Tom",
    turns: [
      "Proud dad moment: Oscar won the regional science fair on Monday with a machine that sorts buttons by colour.",
      "That is amazing! Did you all celebrate?",
      "We let him choose, so it was pancakes for dinner and a late film. His little sister Maisie now wants to be an inventor too.",
    ],
  },
} satisfies Record<string, Episode>;

/** Each question with the turns that answer it. */
export const QUESTIONS: [question: string, ...evidence: [keyof typeof EPISODES, number][]][] = [
  ["When did Nadia start her pottery class?", ["kiln", 0]],
  ["What did Nadia make in pottery?", ["kiln", 2]],
  ["What hobbies does Nadia have?", ["kiln", 0], ["garden", 0], ["swim", 1]],
  ["What is the name of Tom's dog?", ["dog", 2]],
  ["When did Tom adopt a pet?", ["dog", 0]],
  ["Why did Nadia leave her job?", ["job", 2]],
  ["How long did Nadia work at the bank?", ["job", 0]],
  ["What career does Nadia want to pursue?", ["job", 2]],
  ["Which charity did Tom run for?", ["race", 0]],
  ["How much money did Tom raise in the marathon?", ["race", 0], ["race", 2]],
  ["Who travelled to Lisbon with Nadia?", ["trip", 0]],
  ["What did Nadia enjoy most on her trip?", ["trip", 2]],
  ["How did Tom injure his knee?", ["knee", 0]],
  ["What games does Tom play?", ["knee", 2]],
  ["Which book did Nadia recommend?", ["book", 1]],
  ["What does Nadia plan to grow on her allotment?", ["garden", 2]],
  ["What instrument does Tom play?", ["band", 0]],
  ["When is the concert of Tom's band?", ["band", 2]],
  ["Where did Nadia grow up?", ["move", 0]],
  ["What does Nadia's bracelet symbolise?", ["move", 2]],
  ["What kind of car did Tom buy?", ["car", 0]],
  ["Where is Tom going on holiday in August?", ["car", 2]],
  ["Where does Nadia volunteer?", ["meals", 0]],
  ["How does Nadia cope with stress?", ["swim", 1]],
  ["What are the names of Tom's children?", ["son", 0], ["son", 2]],
  ["How did Tom's family celebrate the science fair?", ["son", 2]],
];
