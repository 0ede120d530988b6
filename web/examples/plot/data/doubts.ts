// What a file leaves open. Reading stops at the first question with no answer, and starts again once it has one.

export interface Question {
  id: string;
  text: string;
  choices: { value: string; label: string }[];
}

/** The chosen value, by the question's id. */
export type Answers = Record<string, string>;

export class Unanswered extends Error {
  readonly question: Question;

  constructor(question: Question) {
    super(question.text);
    this.question = question;
  }
}

export function createDoubts(answers: Answers) {
  const notes: string[] = [];
  return {
    /** What the reader left out or supplied, in sentences for the user and the model. */
    notes,
    ask(question: Question): string {
      const answer = answers[question.id];
      if (answer === undefined) throw new Unanswered(question);
      return answer;
    },
  };
}

export type Doubts = ReturnType<typeof createDoubts>;

const QUOTED_CHARACTERS = 40;

export const quoted = (text: string) =>
  `“${text.slice(0, QUOTED_CHARACTERS)}${text.length > QUOTED_CHARACTERS ? '…' : ''}”`;
