// Stands in for a game that another tab has taken. Coming back to this tab takes it back.
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { t } from '../language/translate.ts';
import { Button } from '../ui/controls.tsx';
import { DeadEnd } from '../ui/page.tsx';

export function Elsewhere({ onTake }: { onTake: () => void }): VNode {
  useEffect(() => {
    addEventListener('focus', onTake);
    return () => removeEventListener('focus', onTake);
  }, [onTake]);
  return (
    <DeadEnd title={t('local.elsewhere')} why={t('local.elsewhere-why')}>
      <Button label={t('local.take')} look="primary" onClick={onTake} />
    </DeadEnd>
  );
}
