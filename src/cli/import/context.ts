/** The inputs that the steps of importing one consumer share. */
import type { Container } from '../../api/kubernetes.ts';
import type { ImportNotes } from './notes.ts';
import type { ObjectFinder } from './object-finder.ts';
import type { ImportedDeployment } from './workload.ts';

export interface ImportContext {
  finder: ObjectFinder;
  namespace: string | undefined;
  /** Returns the container with that name. Without a name, it returns the container whose variables KEDA reads. */
  container: (name?: string) => Container | undefined;
  /** This is absent if the Deployment was not found, or if the workload is of another kind. */
  deployment: ImportedDeployment | undefined;
  notes: ImportNotes;
}
