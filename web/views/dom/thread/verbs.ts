// Puts a tool's English title in the present or the past. A title that begins with any other word stays as it is.

const REGULAR =
  'add analyse analyze apply approve archive ask assign book browse calculate call cancel change charge check close ' +
  'compare compute convert copy count create delete deploy download draft edit email execute export extract fetch ' +
  'filter fix generate import insert inspect install invite list load look move notify open post publish query ' +
  'record refund remember remove rename render replace reply retrieve review save schedule search share sort start ' +
  'summarise summarize test track translate update upload validate verify view visit';

const IRREGULAR =
  'build building built,buy buying bought,draw drawing drew,find finding found,get getting got,make making made,' +
  'pay paying paid,plan planning planned,plot plotting plotted,read reading read,run running ran,' +
  'scan scanning scanned,send sending sent,set setting set,show showing showed,submit submitting submitted,' +
  'tag tagging tagged,transfer transferring transferred,write writing wrote';

let verbs: string[][] | undefined;

function regularForms(verb: string): string[] {
  const stem = verb.replace(/e$/, '');
  return [verb, `${stem}ing`, `${stem.replace(/y$/, 'i')}ed`];
}

function conjugated(title: string, form: number): string {
  verbs ??= [...REGULAR.split(' ').map(regularForms), ...IRREGULAR.split(',').map((forms) => forms.split(' '))];
  return title.replace(/^[a-z]+(?= |$)/i, (word) => {
    const lower = word.toLowerCase();
    // "Booking details" is no verb, but "Searching your notes" is.
    const mayBeAtWork = /^\w+ (your|the|for|an?) /.test(title);
    const found = verbs?.find(([plain, atWork]) => lower === plain || (mayBeAtWork && lower === atWork))?.[form];
    return found ? word[0] + found.slice(1) : word;
  });
}

export const inThePresent = (title: string) => conjugated(title, 1);
export const inThePast = (title: string) => conjugated(title, 2);
