/** One thing that applying a resource would do. */
export interface Change {
  area: 'topic' | 'pods' | 'order';
  message: string;
}

const change =
  (area: Change['area']) =>
  (message: string): Change => ({ area, message });
export const [toTopic, toPods, toOrder] = [change('topic'), change('pods'), change('order')];
