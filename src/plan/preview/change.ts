/** One thing that applying a resource would do. */
export interface PreviewedChange {
  area: 'topic' | 'pods' | 'order';
  message: string;
}

const change =
  (area: PreviewedChange['area']) =>
  (message: string): PreviewedChange => ({ area, message });
export const [toTopic, toPods, toOrder] = [change('topic'), change('pods'), change('order')];
