/**
 * One line of a preview: something that applying a resource would do to a topic, to pods, or to the order of records.
 */

export interface PreviewedChange {
  area: 'topic' | 'pods' | 'order';
  message: string;
}

export const topicChange = (message: string): PreviewedChange => ({ area: 'topic', message });
export const podsChange = (message: string): PreviewedChange => ({ area: 'pods', message });
export const orderChange = (message: string): PreviewedChange => ({ area: 'order', message });
